// No caller returns before the one call has ended.
// expect: TRUE with -D STORAGE=static
// expect: FALSE(no-data-race) with --property no-data-race -D STORAGE=
#include <assert.h>
#include <pthread.h>

static int calls;

static void initialise(void) { calls++; }

static void *worker(void *unused) {
    STORAGE pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialise);
    assert(calls == 1);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    worker(NULL);
    pthread_join(thread, NULL);
}
