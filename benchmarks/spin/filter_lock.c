/* Peterson's filter lock, which each thread takes again and again. filter_lock.pml is the same
 * model for SPIN, with one statement for each access to shared memory. */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#ifndef THREADS
#define THREADS 4
#endif

static atomic_int levels[THREADS], victims[THREADS], inside;

static void *work(void *argument) {
    int self = (int)(intptr_t)argument;
    for (;;) {
        for (int level = 1; level < THREADS; level++) {
            levels[self] = level;
            victims[level] = self;
            for (int other = 0; other < THREADS; other++) {
                while (other != self && levels[other] >= level && victims[level] == self) {
                }
            }
        }
        int before = inside++;
        assert(before == 0);
        inside--;
        levels[self] = 0;
    }
}

int main(void) {
    for (intptr_t i = 0; i < THREADS; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, (void *)i);
    }
    pthread_exit(NULL);
}
