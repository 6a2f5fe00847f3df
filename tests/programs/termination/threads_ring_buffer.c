// A producer and a consumer spin on a ring of four.
// expect: TRUE with --property termination --fairness weak
#include <pthread.h>

int __VERIFIER_nondet_int(void);

int head, tail, n;

void *produce(void *unused) {
    for (int i = 0; i < n; i++) {
        while (head - tail == 4) {
        }
        head++;
    }
    return 0;
}

void *consume(void *unused) {
    for (int i = 0; i < n; i++) {
        while (head == tail) {
        }
        tail++;
    }
    return 0;
}

int main(void) {
    n = __VERIFIER_nondet_int();
    pthread_t t0, t1;
    pthread_create(&t0, 0, produce, 0);
    pthread_create(&t1, 0, consume, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    return 0;
}
