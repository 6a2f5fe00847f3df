// expect: TRUE with -D RUNS=1 -D LEAVE=
// expect: FALSE(no-deadlock) with -D RUNS=0 -D LEAVE=
// expect: TRUE with -D RUNS=1 -D LEAVE=pthread_exit(0)
#include <pthread.h>

static void unlock(void *lock) { pthread_mutex_unlock(lock); }

int main(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    pthread_cleanup_push(unlock, &lock);
    LEAVE;
    pthread_cleanup_pop(RUNS);
    pthread_mutex_lock(&lock);
}
