// A try or a timed lock fails exactly if the mutex is held.
// expect: TRUE
// expect: FALSE(no-data-race) with --property no-data-race -D IGNORE_RESULT
#include <assert.h>
#include <errno.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int shared;

static void *worker(void *unused) {
    int error = pthread_mutex_trylock(&lock);
#ifdef IGNORE_RESULT
    error = 0;
#endif
    if (error == 0) {
        shared++;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

int main(void) {
    struct timespec deadline = {0};
    pthread_t thread;
    assert(pthread_mutex_timedlock(&lock, &deadline) == 0);
    assert(pthread_mutex_trylock(&lock) == EBUSY);
    assert(pthread_mutex_timedlock(&lock, &deadline) == ETIMEDOUT);
    pthread_create(&thread, NULL, worker, NULL);
    shared++;
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
}
