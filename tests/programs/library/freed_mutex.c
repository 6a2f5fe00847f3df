// expect: TRUE
// expect: FALSE(valid-deref) with -D TOO_EARLY --property valid-memsafety
#include <pthread.h>
#include <stdlib.h>

static void *worker(void *lock) {
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    return NULL;
}

int main(void) {
    pthread_mutex_t *lock = malloc(sizeof *lock);
    pthread_t thread;
    pthread_mutex_init(lock, NULL);
    pthread_create(&thread, NULL, worker, lock);
#ifndef TOO_EARLY
    pthread_join(thread, NULL);
#endif
    pthread_mutex_destroy(lock);
    free(lock);
}
