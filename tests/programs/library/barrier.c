// A barrier orders the rounds, and names one serial thread in each.
// expect: TRUE with -D SIZE=2
// expect: FALSE(no-data-race) with --property no-data-race -D SIZE=1
// expect: FALSE(no-deadlock) with -D SIZE=3
#include <assert.h>
#include <pthread.h>

static pthread_barrier_t barrier;
static int rounds;

static void *worker(void *unused) {
    for (int i = 0; i < 2; i++) {
        if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD) {
            rounds++;
        }
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, SIZE);
    pthread_create(&thread, NULL, worker, NULL);
    worker(NULL);
    pthread_join(thread, NULL);
    assert(rounds == 2);
}
