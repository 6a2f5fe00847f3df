// expect: TRUE with -D TAKE=pthread_spin_lock
// expect: FALSE(no-data-race) with --property no-data-race -D TAKE=pthread_spin_trylock
#include <pthread.h>

static pthread_spinlock_t lock;
static int shared;

static void *worker(void *unused) {
    TAKE(&lock);
    shared++;
    pthread_spin_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
    pthread_create(&thread, NULL, worker, NULL);
    worker(NULL);
    pthread_join(thread, NULL);
}
