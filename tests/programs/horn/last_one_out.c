/* The first thread reads the result without a lock, once every worker has signed off. */
// expect: TRUE with --property no-data-race --strategy engine=horn,width=1,ghosts=counters,solve=guess,probes=all
// expect: FALSE(no-data-race) with --property no-data-race -D LEFT=1
// expect: UNKNOWN with --property no-data-race -D LEFT=1 --strategy engine=horn,width=1,ghosts=counters,solve=guess,probes=all
#include <pthread.h>

#ifndef LEFT
#define LEFT 0
#endif

extern int __VERIFIER_nondet_int(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int busy, result;

static void *work(void *unused) {
    pthread_mutex_lock(&lock);
    result = __VERIFIER_nondet_int();
    busy--;
    pthread_mutex_unlock(&lock);
    return unused;
}

static int add_to_busy(int amount) {
    pthread_mutex_lock(&lock);
    int now = busy += amount;
    pthread_mutex_unlock(&lock);
    return now;
}

int main(void) {
    while (__VERIFIER_nondet_int()) {
        pthread_t thread;
        add_to_busy(1);
        pthread_create(&thread, NULL, work, NULL);
    }
    while (add_to_busy(0) > LEFT) {
    }
    return result;
}
