// A thread that ends inside the function of pthread_once leaves it to the next caller.
// expect: TRUE with -DCALLS=2
// expect: FALSE(unreach-call) with -DCALLS=1
#include <assert.h>
#include <pthread.h>

pthread_once_t once = PTHREAD_ONCE_INIT;
int calls;

static void set_up(void) {
    if (calls++ == 0) {
        pthread_exit(NULL);
    }
}

static void *work(void *unused) {
    pthread_once(&once, set_up);
    assert(calls == CALLS);
    return NULL;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, work, NULL);
    pthread_create(&second, NULL, work, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    return 0;
}
