// expect: FALSE(termination) with --property termination --fairness strong
// expect: TRUE with --property termination --fairness weak --justice is_sent
// expect: FALSE(termination) with --property termination --fairness weak --justice is_sending
// expect: TRUE with --property termination --fairness weak --compassion is_sending;is_sent
// expect: FALSE(termination) with --property termination --compassion is_sending;is_sent
// expect: FALSE(termination) with --property termination --fairness weak --compassion is_sent;is_sending
#include <pthread.h>
#include <stdatomic.h>

extern int __VERIFIER_nondet_int(void);

atomic_int is_sent, is_received, is_sending;

/* The network may lose any message. */
static void *sender(void *unused) {
    while (!is_received) {
        is_sending = 1;
        is_sent |= __VERIFIER_nondet_int() != 0;
        is_sending = 0;
    }
    return 0;
}

static void *receiver(void *unused) {
    while (!is_sent) {
    }
    is_received = 1;
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, sender, 0);
    pthread_create(&second, 0, receiver, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
