// A lock made by hand holds only while no other thread frees it.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>
#include <stdatomic.h>

#ifndef BROKEN
#define BROKEN 0
#endif

atomic_int is_taken;
int data;

void *work(void *unused) {
    if (atomic_exchange(&is_taken, 1) == 0) {
        data = 1;
        atomic_store(&is_taken, 0);
    } else if (BROKEN) {
        atomic_store(&is_taken, 0);
    }
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
