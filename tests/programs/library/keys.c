// Each thread has its own value under a key, which its destructor gets when the thread ends.
// expect: TRUE with -D DESTRUCTOR=free --property unreach-call --property valid-memcleanup
// expect: FALSE(valid-memcleanup) with -D DESTRUCTOR=NULL --property valid-memcleanup
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_key_t key;

static void *worker(void *unused) {
    assert(pthread_getspecific(key) == NULL);
    pthread_setspecific(key, malloc(1));
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_key_create(&key, DESTRUCTOR);
    pthread_setspecific(key, &thread);
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
    assert(pthread_getspecific(key) == &thread);
}
