// expect: FALSE(termination) with --property termination --fairness strong
#include <pthread.h>
#include <stdatomic.h>

static atomic_int counter;

static void *adder(void *unused) {
    int seen = counter;
    while (!atomic_compare_exchange_strong(&counter, &seen, 2)) {
    }
    return 0;
}

static void *meddler(void *unused) {
    while (counter != 2) {
        atomic_fetch_xor(&counter, 1);
    }
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, adder, 0);
    pthread_create(&second, 0, meddler, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
