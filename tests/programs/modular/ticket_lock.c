// Only one thread can have the ticket that is being served.
// expect: TRUE with --property no-data-race --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
#include <pthread.h>
#include <stdatomic.h>

#ifndef BROKEN
#define BROKEN 0
#endif

atomic_int next, served;
int data;

void *work(void *unused) {
    int own = atomic_load(&next);
    if (own == 100000 || !atomic_compare_exchange_strong(&next, &own, own + 1)) {
        return NULL;
    }
    while (atomic_load(&served) != own) {
    }
    if (BROKEN) {
        atomic_fetch_add(&served, 1);
    }
    data = 1;
    atomic_fetch_add(&served, !BROKEN);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
