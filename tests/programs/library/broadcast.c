// A signal wakes one waiter. After a broadcast, the variable may be destroyed at once.
// expect: TRUE with -D WAKE=pthread_cond_broadcast
// expect: FALSE(no-deadlock) with --property no-deadlock -D WAKE=pthread_cond_signal
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t *opened;
static int is_open;

static void *waiter(void *unused) {
    pthread_mutex_lock(&lock);
    while (!is_open) {
        pthread_cond_wait(opened, &lock);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t first, second;
    opened = malloc(sizeof *opened);
    pthread_cond_init(opened, NULL);
    pthread_create(&first, NULL, waiter, NULL);
    pthread_create(&second, NULL, waiter, NULL);
    pthread_mutex_lock(&lock);
    is_open = 1;
    WAKE(opened);
    pthread_mutex_unlock(&lock);
    if (WAKE == pthread_cond_broadcast) {
        pthread_cond_destroy(opened);
        free(opened);
    }
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}
