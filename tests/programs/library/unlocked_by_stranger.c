// A mutex that another thread unlocks, or initialises again, protects nothing.
// expect: FALSE(no-data-race) with --property no-data-race -D BREAK=pthread_mutex_unlock(&lock)
// expect: FALSE(no-data-race) with --property no-data-race -D BREAK=pthread_mutex_init(&lock,0)
// expect: TRUE with -D BREAK=
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int shared;

static void *worker(void *unused) {
    pthread_mutex_lock(&lock);
    shared++;
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    BREAK;
    worker(NULL);
}
