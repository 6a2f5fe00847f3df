// The worker counts until it is told to stop.
// expect: TRUE with --property termination --fairness weak
#include <pthread.h>

int __VERIFIER_nondet_int(void);

_Atomic int stop;
int count;

void *work(void *unused) {
    while (!stop) {
        count++;
    }
    return 0;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    for (int n = __VERIFIER_nondet_int(); n > 0; n--) {
    }
    stop = 1;
    pthread_join(thread, 0);
    return 0;
}
