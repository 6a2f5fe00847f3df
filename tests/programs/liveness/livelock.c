// expect: TRUE with --property termination
// expect: FALSE(termination) with --property termination --fairness strong -DBACKS_OFF
#include <pthread.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;

static void take_both(pthread_mutex_t *first, pthread_mutex_t *second) {
    pthread_mutex_lock(first);
#ifdef BACKS_OFF
    while (pthread_mutex_trylock(second) != 0) {
        pthread_mutex_unlock(first);
        pthread_mutex_lock(first);
    }
#else
    pthread_mutex_lock(second);
#endif
    pthread_mutex_unlock(second);
    pthread_mutex_unlock(first);
}

static void *forwards(void *unused) {
    take_both(&left, &right);
    return 0;
}

static void *backwards(void *unused) {
    take_both(&right, &left);
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, forwards, 0);
    pthread_create(&second, 0, backwards, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
