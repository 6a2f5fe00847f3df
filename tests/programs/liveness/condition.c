// expect: TRUE with --property termination -DREADY=1
// expect: TRUE with --property termination -DREADY=0
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int is_ready;

/* Spurious wake-ups come to an end, so this loop does not spin. */
static void *waiter(void *unused) {
    pthread_mutex_lock(&mutex);
    while (!is_ready) {
        pthread_cond_wait(&changed, &mutex);
    }
    pthread_mutex_unlock(&mutex);
    return 0;
}

static void *setter(void *unused) {
    pthread_mutex_lock(&mutex);
    is_ready = READY;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, waiter, 0);
    pthread_create(&second, 0, setter, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
