// Freeing, overwriting, initialising or destroying a lock races with its use.
// expect: TRUE with -DEARLY=0
// expect: FALSE(no-data-race) with --property no-data-race -DEARLY=free(lock);exit(0)
// expect: FALSE(no-data-race) with -DEARLY=memset(lock,0,sizeof*lock)
// expect: FALSE(no-data-race) with -DEARLY=pthread_mutex_init(lock,NULL)
// expect: FALSE(no-data-race) with -DEARLY=pthread_mutex_destroy(lock)
// expect: FALSE(no-data-race) with --property no-data-race -DEARLY=free(unused);exit(0)
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

pthread_mutex_t *lock;

static void *work(void *unused) {
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    free(unused);
    return NULL;
}

int main(void) {
    pthread_t thread;
    void *unused = malloc(1);
    lock = malloc(sizeof *lock);
    pthread_mutex_init(lock, NULL);
    pthread_create(&thread, NULL, work, unused);
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    EARLY;
    pthread_join(thread, NULL);
    pthread_mutex_destroy(lock);
    free(lock);
    return 0;
}
