/* A ticket lock round a plain counter. With -DBUG, a ticket is drawn in two steps. */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 3, ROUNDS = 3 };

typedef struct {
    atomic_uint next, serving;
} TicketLock;

static TicketLock lock;
static int counter;

static void acquire(TicketLock *self) {
#ifdef BUG
    unsigned ticket = atomic_load(&self->next);
    atomic_store(&self->next, ticket + 1);
#else
    unsigned ticket = atomic_fetch_add(&self->next, 1);
#endif
    while (atomic_load(&self->serving) != ticket) {
    }
}

static void release(TicketLock *self) {
    atomic_store(&self->serving, atomic_load(&self->serving) + 1);
}

static void *work(void *argument) {
    for (int round = 0; round < ROUNDS; round++) {
        acquire(&lock);
        counter++;
        release(&lock);
    }
    return argument;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, work, NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(counter == THREADS * ROUNDS);
    return 0;
}
