// Additions that race cannot move a counter further than they would one after another.
// expect: TRUE with --property no-overflow --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-overflow) with --property no-overflow -D BROKEN=1
#include <pthread.h>
#include <stdatomic.h>

#ifndef BROKEN
#define BROKEN 0
#endif

atomic_int count = BROKEN ? 2147483646 : 2147000000;

void *work(void *unused) {
    atomic_store(&count, atomic_load(&count) + 1);
    return NULL;
}

int main(void) {
    pthread_t id;
    for (int i = 0; i < 100000; i++) {
        pthread_create(&id, NULL, work, NULL);
    }
}
