// expect: FALSE(termination) with --property termination --fairness weak
// expect: TRUE with --property termination --fairness strong
#include <pthread.h>
#include <semaphore.h>

static sem_t permits;
static _Atomic int is_done;

static void *hog(void *unused) {
    while (!is_done) {
        sem_post(&permits);
        sem_trywait(&permits);
    }
    return 0;
}

static void *finisher(void *unused) {
    sem_wait(&permits);
    is_done = 1;
    return 0;
}

int main(void) {
    pthread_t first, second;
    sem_init(&permits, 0, 0);
    pthread_create(&first, 0, hog, 0);
    pthread_create(&second, 0, finisher, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
