// expect: FALSE(termination) with --property termination
// expect: TRUE with --property termination --fairness weak
// expect: TRUE with --property termination --fairness strong
// expect: TRUE with --property thread-termination:setter
// expect: FALSE(thread-termination) with --property thread-termination:waiter
#include <pthread.h>
#include <stdatomic.h>

static atomic_int is_ready;

static void *waiter(void *unused) {
    while (!is_ready) {
    }
    return 0;
}

static void *setter(void *unused) {
    is_ready = 1;
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, waiter, 0);
    pthread_create(&second, 0, setter, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
