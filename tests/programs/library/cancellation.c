// expect: TRUE with -DWAIT=sleep(1)
// expect: TRUE with -DWAIT=pthread_cond_wait(&never,&lock)
// expect: TRUE with -DWAIT=sem_wait(&empty)
// expect: TRUE with -DWAIT=pthread_testcancel()
// expect: FALSE(no-deadlock) with -DWAIT=sleep(1) -DKEEPS_LOCK
// expect: FALSE(no-deadlock) with -DWAIT=sem_wait(&empty) -DDISABLED
// expect: FALSE(unreach-call) with -DWAIT=sleep(1) -DPRINTS
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t never = PTHREAD_COND_INITIALIZER;
sem_t empty;
int order, has_started;

static void unlock(void *mutex) {
    assert(order++ == 1);
#ifndef KEEPS_LOCK
    pthread_mutex_unlock(mutex);
#endif
}

static void go_first(void *unused) { assert(order++ == 0); }

static void *work(void *unused) {
#ifdef DISABLED
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
#endif
#ifdef PRINTS
    puts("a possible point of cancellation");
#endif
    pthread_mutex_lock(&lock);
    pthread_cleanup_push(unlock, &lock);
    pthread_cleanup_push(go_first, NULL);
    for (;;) {
        WAIT;
    }
    pthread_cleanup_pop(0);
    pthread_cleanup_pop(0);
}

int main(void) {
    pthread_t thread;
    void *result;
    sem_init(&empty, 0, 0);
    pthread_create(&thread, NULL, work, NULL);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    pthread_mutex_lock(&lock);
    assert(result == PTHREAD_CANCELED && order == 2);
    return 0;
}
