// expect: FALSE(termination) with --property termination -DEND=exit
// expect: TRUE with --property termination --fairness weak -DEND=exit
// expect: FALSE(termination) with --property termination --fairness weak -DEND=pthread_exit
#include <pthread.h>
#include <stdlib.h>

static void *daemon_loop(void *unused) {
    for (;;) {
    }
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, daemon_loop, 0);
    END(0);
}
