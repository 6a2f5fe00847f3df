// expect: FALSE(termination) with --property termination
// expect: TRUE with --property termination --fairness weak
// expect: FALSE(termination) with --property termination --fairness strong -DNO_TURN
#include <pthread.h>
#include <stdatomic.h>

static atomic_int wants[2], turn;

static void enter_and_leave(int self) {
    wants[self] = 1;
#ifndef NO_TURN
    turn = 1 - self;
#endif
    while (wants[1 - self] && turn != self) {
    }
    wants[self] = 0;
}

static void *zero(void *unused) {
    enter_and_leave(0);
    return 0;
}

static void *one(void *unused) {
    enter_and_leave(1);
    return 0;
}

int main(void) {
    pthread_t first, second;
    turn = 2;
    pthread_create(&first, 0, zero, 0);
    pthread_create(&second, 0, one, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
