// A relaxed counter needs no order if it is read only after the joins, or under a lock.
// expect: TRUE with -DCOUNT=atomic_fetch_add_explicit(&count,1,RELAXED)
// expect: TRUE with -DCOUNT=__atomic_add_fetch((int*)&count,1,__ATOMIC_RELAXED)
// expect: TRUE with -DCOUNT=LOCKED(SPLIT)
// expect: FALSE(unreach-call) with -DCOUNT=SPLIT
// expect: UNKNOWN(unsupported with -DCOUNT=assert(atomic_fetch_add_explicit(&count,1,RELAXED)<3)
// expect: UNKNOWN(unsupported with -DCOUNT=atomic_fetch_add_explicit(&count,1,RELAXED) -DPEEKS
// expect: TRUE with -DCOUNT=atomic_fetch_add_explicit(&count,1,RELAXED) -DPEEKS --memory-model sc
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#define RELAXED memory_order_relaxed
#define SPLIT atomic_store_explicit(&count, atomic_load_explicit(&count, RELAXED) + 1, RELAXED)
#define LOCKED(statement) pthread_mutex_lock(&lock), statement, pthread_mutex_unlock(&lock)

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
atomic_int count;

static void *work(void *unused) {
    COUNT;
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        pthread_create(&threads[i], NULL, work, NULL);
    }
#ifdef PEEKS
    assert(count <= 3);
#endif
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(atomic_load_explicit(&count, RELAXED) == 3);
    return 0;
}
