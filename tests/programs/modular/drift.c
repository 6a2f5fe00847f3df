// A counter cannot move further than all threads together move it.
// expect: TRUE with --property no-overflow --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-overflow) with --property no-overflow -D BROKEN=1
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int count = BROKEN ? 2147483646 : 2147000000;

void *work(void *unused) {
    while (1) {
        pthread_mutex_lock(&mutex);
        count++;
        pthread_mutex_unlock(&mutex);
        pthread_mutex_lock(&mutex);
        count--;
        pthread_mutex_unlock(&mutex);
    }
}

int main(void) {
    pthread_t id;
    for (int i = 0; i < 100000; i++) {
        pthread_create(&id, NULL, work, NULL);
    }
}
