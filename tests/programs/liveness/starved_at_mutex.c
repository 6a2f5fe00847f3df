// expect: FALSE(termination) with --property termination
// expect: FALSE(termination) with --property termination --fairness weak
// expect: TRUE with --property termination --fairness strong
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int is_done;

static void *poller(void *unused) {
    for (int has_seen = 0; !has_seen;) {
        pthread_mutex_lock(&mutex);
        has_seen = is_done;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

/* It is enabled only while the mutex is free. */
static void *finisher(void *unused) {
    pthread_mutex_lock(&mutex);
    is_done = 1;
    pthread_mutex_unlock(&mutex);
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, poller, 0);
    pthread_create(&second, 0, finisher, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
