// A critical section is one step only if no other thread can free its lock or look at it.
// expect: TRUE with --property unreach-call
// expect: FALSE(unreach-call) with --property unreach-call -D FREED
// expect: FALSE(unreach-call) with --property unreach-call -D WATCHED
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int inside;

static void *worker(void *unused) {
    pthread_mutex_lock(&lock);
    inside = 1;
    inside = 0;
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
#ifdef FREED
    pthread_mutex_unlock(&lock);
#endif
#ifdef WATCHED
    assert(pthread_mutex_trylock(&lock) == 0);
#else
    pthread_mutex_lock(&lock);
#endif
    assert(inside == 0);
    pthread_mutex_unlock(&lock);
}
