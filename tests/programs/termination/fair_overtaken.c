// The goal can run away for ever.
// expect: FALSE(termination) with --property termination --fairness weak
#include <pthread.h>

int at, goal = 1;

void *chase(void *unused) {
    while (at < goal) {
        at++;
    }
    return 0;
}

void *flee(void *unused) {
    while (at < goal) {
        goal++;
    }
    return 0;
}

int main(void) {
    pthread_t t0, t1;
    pthread_create(&t0, 0, chase, 0);
    pthread_create(&t1, 0, flee, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
