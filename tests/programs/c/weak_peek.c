// A failed try, a look at a semaphore and a cancellation do not synchronise. Each thread may
// then miss the other's first step, although no access to `mark` is next to another.
// expect: UNKNOWN(unsupported with -DTRIES
// expect: UNKNOWN(unsupported with -DLOOKS
// expect: UNKNOWN(unsupported with -DCANCELS
// expect: TRUE with -DTRIES --memory-model sc
// expect: TRUE with -DCANCELS --memory-model sc
// expect: TRUE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

atomic_int mark;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
sem_t semaphore;

static void *announce(void *unused) {
    atomic_store_explicit(&mark, 1, memory_order_release);
    pthread_mutex_lock(&mutex);
    sem_post(&semaphore);
    pthread_testcancel();
    return &mark;
}

static int is_marked(void) { return atomic_load_explicit(&mark, memory_order_acquire); }

int main(void) {
    pthread_t thread;
    sem_init(&semaphore, 0, 0);
    pthread_create(&thread, NULL, announce, NULL);
#if defined(TRIES)
    assert(pthread_mutex_trylock(&mutex) == 0 || is_marked());
#elif defined(LOOKS)
    int value;
    sem_getvalue(&semaphore, &value);
    assert(value == 0 || is_marked());
#elif defined(CANCELS)
    void *result;
    pthread_cancel(thread);
    int was_marked = is_marked();
    pthread_join(thread, &result);
    assert(result == PTHREAD_CANCELED || was_marked);
#else
    sem_wait(&semaphore);
    assert(is_marked());
#endif
    return 0;
}
