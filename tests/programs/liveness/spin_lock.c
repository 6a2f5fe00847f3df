// expect: FALSE(termination) with --property termination
// expect: TRUE with --property termination --fairness weak
#include <pthread.h>
#include <stdatomic.h>

static atomic_int lock;
static int total;

static void *client(void *unused) {
    while (atomic_exchange(&lock, 1)) {
    }
    total++;
    lock = 0;
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, client, 0);
    pthread_create(&second, 0, client, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
