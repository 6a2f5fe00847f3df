// A mutex orders its critical sections, also when it is reached through a pointer.
// expect: TRUE
// expect: FALSE(no-data-race) with --property no-data-race -D OTHER_LOCK
// expect: FALSE(no-data-race) with --property no-data-race -D SOME_PATHS
#include <assert.h>
#include <pthread.h>

int __VERIFIER_nondet_int(void);
static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static int counter;

static void *add(void *lock) {
#ifdef SOME_PATHS
    if (__VERIFIER_nondet_int() == 7) {
        counter++;
        return NULL;
    }
#endif
    pthread_mutex_lock(lock);
    counter++;
    pthread_mutex_unlock(lock);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, add, &locks[0]);
#ifdef OTHER_LOCK
    add(&locks[1]);
#else
    add(&locks[0]);
#endif
    pthread_join(thread, NULL);
    assert(counter == 2);
}
