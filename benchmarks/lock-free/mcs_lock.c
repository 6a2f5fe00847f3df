/* An MCS queue lock whose nodes live on their threads' stacks. With -DBUG, the last holder empties
 * the queue in two steps, and may drop a thread that arrives between them. */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { THREADS = 3, ROUNDS = 2 };

typedef struct Node {
    _Atomic(struct Node *) next;
    atomic_bool must_wait;
} Node;

static _Atomic(Node *) tail;
static int counter;

static void acquire(Node *node) {
    atomic_store(&node->next, NULL);
    Node *before = atomic_exchange(&tail, node);
    if (before == NULL) {
        return;
    }
    atomic_store(&node->must_wait, true);
    atomic_store(&before->next, node);
    while (atomic_load(&node->must_wait)) {
    }
}

static void release(Node *node) {
    Node *after = atomic_load(&node->next);
    if (after == NULL) {
#ifdef BUG
        if (atomic_load(&tail) == node) {
            atomic_store(&tail, NULL);
            return;
        }
#else
        Node *expected = node;
        if (atomic_compare_exchange_strong(&tail, &expected, NULL)) {
            return;
        }
#endif
        while ((after = atomic_load(&node->next)) == NULL) {
        }
    }
    atomic_store(&after->must_wait, false);
}

static void *work(void *argument) {
    Node node;
    for (int round = 0; round < ROUNDS; round++) {
        acquire(&node);
        counter++;
        release(&node);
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
