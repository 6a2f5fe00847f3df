// expect: TRUE with --property termination --fairness weak -DROUNDS=2
// expect: FALSE(termination) with --property termination --fairness weak -DROUNDS=1
#include <pthread.h>

static pthread_barrier_t barrier;
static _Atomic int is_over;

static void *stepper(void *unused) {
    for (int round = 0; round < 2; round++) {
        pthread_barrier_wait(&barrier);
    }
    is_over = 1;
    return 0;
}

static void *follower(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        pthread_barrier_wait(&barrier);
    }
    while (!is_over) {
    }
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_barrier_init(&barrier, 0, 2);
    pthread_create(&first, 0, stepper, 0);
    pthread_create(&second, 0, follower, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
