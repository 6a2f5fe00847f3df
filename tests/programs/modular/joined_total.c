// After the joins, a counter holds what each thread has added, however long the loops are.
// expect: TRUE with --strategy engine=modular
// expect: TRUE with --strategy engine=modular -D TYPE=atomic_int
// expect: TRUE with --strategy engine=modular -D THREADS=300
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=2
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=3
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=4
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D TYPE=uint16_t
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#ifndef BROKEN
#define BROKEN 0
#endif
#ifndef TYPE
#define TYPE long
#endif
#ifndef THREADS
#define THREADS 4
#endif

enum { ROUNDS = 1000000 };

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
TYPE count = 7;

void *work(void *unused) {
    for (int i = 0; i < ROUNDS; i++) {
        if (BROKEN != 1) {
            pthread_mutex_lock(&mutex);
        }
        count++;
        if (BROKEN == 2 && count == 99) {
            count = 0;
        }
        if (BROKEN != 1) {
            pthread_mutex_unlock(&mutex);
        }
    }
    return NULL;
}

int main(void) {
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&ids[i], NULL, work, NULL);
    }
    pthread_mutex_lock(&mutex);
    count -= 7;
    if (BROKEN == 3) {
        count = 0;
    }
    pthread_mutex_unlock(&mutex);
    for (int i = BROKEN == 4; i < THREADS; i++) {
        pthread_join(ids[i], NULL);
    }
    assert(count == THREADS * ROUNDS);
}
