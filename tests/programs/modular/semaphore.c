// A semaphore is a lock only if it starts at 1.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>
#include <semaphore.h>

#ifndef BROKEN
#define BROKEN 0
#endif

sem_t semaphore;
int data;

void *work(void *unused) {
    sem_wait(&semaphore);
    data = 1;
    sem_post(&semaphore);
    return NULL;
}

int main(void) {
    sem_init(&semaphore, 0, 1 + BROKEN);
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
