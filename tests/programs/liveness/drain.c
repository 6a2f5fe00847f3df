// expect: TRUE with --property thread-termination:consumer -DPRODUCERS=1
// expect: TRUE with --property thread-termination:consumer -DPRODUCERS=__VERIFIER_nondet_int()
// expect: FALSE(thread-termination) with --property thread-termination:consumer -DPRODUCERS=1 -DLETS_GO
// expect: FALSE(termination) with --property termination -DPRODUCERS=1
#include <pthread.h>

extern int __VERIFIER_nondet_int(void);

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int items;

static void *consumer(void *unused) {
    pthread_mutex_lock(&mutex);
    while (items > 0) {
        items--;
#ifdef LETS_GO
        pthread_mutex_unlock(&mutex);
        pthread_mutex_lock(&mutex);
#endif
    }
    pthread_mutex_unlock(&mutex);
    return 0;
}

static void *producer(void *unused) {
    for (;;) {
        pthread_mutex_lock(&mutex);
        items++;
        pthread_mutex_unlock(&mutex);
    }
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, consumer, 0);
    for (int count = PRODUCERS; count > 0; count--) {
        pthread_create(&thread, 0, producer, 0);
    }
    pthread_exit(0);
}
