// A recursive mutex is free only after as many unlocks as locks, however it got its kind.
// expect: TRUE
// expect: TRUE with -D STATIC
// expect: TRUE with -D STATIC --data-model ILP32
// expect: TRUE with -D LOCAL
// expect: TRUE with -D LOCAL --data-model ILP32
// expect: FALSE(no-data-race) with --property no-data-race -D STATIC -D TOO_EARLY
#define _GNU_SOURCE
#include <pthread.h>

static int shared;

static void *worker(void *lock) {
    pthread_mutex_lock(lock);
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
#ifdef TOO_EARLY
    pthread_mutex_unlock(lock);
#endif
    shared++;
    pthread_mutex_unlock(lock);
    return NULL;
}

int main(void) {
#if defined STATIC
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
#elif defined LOCAL
    pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
#else
    pthread_mutex_t lock;
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&lock, &attributes);
#endif
    pthread_t thread;
    pthread_create(&thread, NULL, worker, &lock);
    worker(&lock);
    pthread_join(thread, NULL);
}
