// expect: FALSE(no-data-race)
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

static int shared;

static void *worker(void *unused) {
    shared = 1;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    sleep(10);
    sched_yield();
    return shared;
}
