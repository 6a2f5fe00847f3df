// The race needs one thread of the second kind, which starts after 5,000 of the first.
// expect: FALSE(no-data-race) with --property no-data-race --strategy engine=explore
#include <pthread.h>

enum { THREADS = 5000 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int total;

static void *add_with_lock(void *argument) {
    pthread_mutex_lock(&mutex);
    total++;
    pthread_mutex_unlock(&mutex);
    return argument;
}

static void *add_without_lock(void *argument) {
    total++;
    return argument;
}

int main(void) {
    static pthread_t threads[THREADS + 1];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, add_with_lock, NULL);
    }
    pthread_create(&threads[THREADS], NULL, add_without_lock, NULL);
}
