// After pthread_exit in main the other threads go on, and one may join it.
// expect: TRUE with -D EXPECTED=7
// expect: FALSE(unreach-call) with -D EXPECTED=0
#include <assert.h>
#include <pthread.h>

static pthread_t first;

static void *survivor(void *unused) {
    void *result;
    assert(!pthread_equal(pthread_self(), first));
    pthread_join(first, &result);
    assert(result == (void *)EXPECTED);
    return unused;
}

int main(void) {
    pthread_t thread;
    first = pthread_self();
    pthread_create(&thread, NULL, survivor, NULL);
    pthread_exit((void *)7);
}
