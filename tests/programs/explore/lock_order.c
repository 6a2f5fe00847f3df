// expect: FALSE(no-deadlock) with --strategy engine=explore,goal=proof
// expect: FALSE(no-deadlock) with --strategy engine=explore,goal=bugs
// expect: TRUE with --property no-data-race --strategy engine=explore,goal=proof
#include <pthread.h>

static pthread_mutex_t one = PTHREAD_MUTEX_INITIALIZER, two = PTHREAD_MUTEX_INITIALIZER;
static int value;

static void store(pthread_mutex_t *outer, pthread_mutex_t *inner) {
    pthread_mutex_lock(outer);
    pthread_mutex_lock(inner);
    value = 1;
    pthread_mutex_unlock(inner);
    pthread_mutex_unlock(outer);
}

static void *work(void *argument) {
    store(&two, &one);
    return argument;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    store(&one, &two);
    pthread_join(thread, NULL);
}
