// A join tells what the joined thread knew, unless another may have changed that.
// expect: TRUE with --property unreach-call --strategy engine=modular
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=1
#include <assert.h>
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int done, other;

void *work(void *unused) {
    done = 1;
    return NULL;
}

void *meddle(void *unused) {
    *(BROKEN ? &done : &other) = 0;
    return NULL;
}

int main(void) {
    pthread_t id, ignored;
    pthread_create(&id, NULL, work, NULL);
    pthread_create(&ignored, NULL, meddle, NULL);
    pthread_join(id, NULL);
    assert(done);
}
