// Each cell is in order whenever its own lock is free.
// expect: TRUE with --property unreach-call --strategy engine=modular
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=1
#include <assert.h>
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

struct {
    int count;
    pthread_mutex_t mutex;
} cells[8];

void *work(void *unused) {
    int i = __VERIFIER_nondet_int();
    if (i < 0 || i >= 7) {
        return NULL;
    }
    pthread_mutex_lock(&cells[i].mutex);
    assert(cells[i].count == 0);
    cells[i].count++;
    cells[i + BROKEN].count--;
    pthread_mutex_unlock(&cells[i].mutex);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
