/* The Michael-Scott queue, without reuse of nodes. Each thread enqueues a value and dequeues one.
 * With -DBUG a node is linked in by a plain store, which may overwrite another's. */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum { THREADS = 3 };

typedef struct Node {
    int value;
    _Atomic(struct Node *) next;
} Node;

static _Atomic(Node *) head, tail;

static Node *node_new(int value) {
    Node *node = malloc(sizeof *node);
    node->value = value;
    atomic_store(&node->next, NULL);
    return node;
}

static bool link_after(Node *last, Node *node) {
#ifdef BUG
    atomic_store(&last->next, node);
    return true;
#else
    Node *expected = NULL;
    return atomic_compare_exchange_strong(&last->next, &expected, node);
#endif
}

static void enqueue(int value) {
    Node *node = node_new(value);
    for (;;) {
        Node *last = atomic_load(&tail);
        Node *next = atomic_load(&last->next);
        if (next != NULL) {
            atomic_compare_exchange_strong(&tail, &last, next);
        } else if (link_after(last, node)) {
            atomic_compare_exchange_strong(&tail, &last, node);
            return;
        }
    }
}

static bool dequeue(int *value) {
    for (;;) {
        Node *first = atomic_load(&head);
        Node *last = atomic_load(&tail);
        Node *next = atomic_load(&first->next);
        if (next == NULL) {
            return false;
        }
        if (first == last) {
            atomic_compare_exchange_strong(&tail, &last, next);
        } else if (atomic_compare_exchange_strong(&head, &first, next)) {
            *value = next->value;
            return true;
        }
    }
}

static void *work(void *argument) {
    int *value = argument;
    enqueue(*value);
    bool has_found = dequeue(value);
    assert(has_found);
    return NULL;
}

int main(void) {
    Node *sentinel = node_new(0);
    atomic_store(&head, sentinel);
    atomic_store(&tail, sentinel);
    pthread_t threads[THREADS];
    int values[THREADS];
    for (int i = 0; i < THREADS; i++) {
        values[i] = 1 << i;
        pthread_create(&threads[i], NULL, work, &values[i]);
    }
    int sum = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        sum += values[i];
    }
    assert(sum == (1 << THREADS) - 1);
    return 0;
}
