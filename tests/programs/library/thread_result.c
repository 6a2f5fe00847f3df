// pthread_exit ends a thread from any depth, and its locals die with it.
// expect: TRUE with -D STORAGE=static
// expect: FALSE(valid-deref) with -D STORAGE=
#include <assert.h>
#include <pthread.h>

static void leave(int *result) { pthread_exit(result); }

static void *worker(void *unused) {
    STORAGE int result = 42;
    leave(&result);
    assert(0);
    return unused;
}

int main(void) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, &result);
    assert(*(int *)result == 42);
}
