// expect: FALSE(termination) with --property termination --fairness strong
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void *polite(void *unused) {
    pthread_mutex_lock(&mutex);
    for (;;) {
        pthread_cond_signal(&changed);
        pthread_cond_wait(&changed, &mutex);
    }
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, polite, 0);
    pthread_create(&second, 0, polite, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
