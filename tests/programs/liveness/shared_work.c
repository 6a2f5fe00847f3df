// expect: TRUE with --property termination -DTHREADS=2
// expect: TRUE with --property termination -DTHREADS=__VERIFIER_nondet_int()
#include <pthread.h>
#include <stdatomic.h>

extern int __VERIFIER_nondet_int(void);

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int work;

static void *worker(void *unused) {
    for (int has_work = 1; has_work;) {
        pthread_mutex_lock(&mutex);
        has_work = work > 0;
        work = work - 1;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

int main(void) {
    work = __VERIFIER_nondet_int();
    pthread_t thread;
    for (int count = THREADS; count > 0; count--) {
        pthread_create(&thread, 0, worker, 0);
    }
    pthread_exit(0);
}
