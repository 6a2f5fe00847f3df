// A timed wait never deadlocks, holds the mutex afterwards, and may or may not time out.
// expect: TRUE with -D EXPECTED=error
// expect: FALSE(unreach-call) with -D EXPECTED=0
// expect: FALSE(unreach-call) with -D EXPECTED=ETIMEDOUT
#include <assert.h>
#include <errno.h>
#include <pthread.h>

int main(void) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 5;
    pthread_mutex_lock(&lock);
    int error = pthread_cond_timedwait(&never, &lock, &deadline);
    assert(pthread_mutex_trylock(&lock) == EBUSY && error != EINVAL);
    assert(error == EXPECTED);
}
