// These calls may deadlock, but in glibc they fail, and then the loop does not end.
// expect: FALSE(termination) with --property termination -DJOINS
// expect: FALSE(termination) with --property termination -DLOCKS
// expect: TRUE with --property termination
#include <pthread.h>

pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

int main(void) {
    int error = pthread_rwlock_wrlock(&lock);
    do {
#if defined(JOINS)
        error = pthread_join(pthread_self(), NULL);
#elif defined(LOCKS)
        error = pthread_rwlock_rdlock(&lock);
#endif
    } while (error != 0);
    return 0;
}
