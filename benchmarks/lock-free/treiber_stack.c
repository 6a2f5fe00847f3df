/* Treiber's stack. Each thread pushes a value and pops one, and nodes are freed once all threads
 * are done. With -DBUG a node is freed as soon as it is popped, while others may still read it. */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { THREADS = 3 };

typedef struct Node {
    int value;
    struct Node *next;
} Node;

typedef struct {
    int pushed, popped;
    Node *retired;
} Job;

static _Atomic(Node *) top;

static void push(int value) {
    Node *node = malloc(sizeof *node);
    node->value = value;
    node->next = atomic_load(&top);
    while (!atomic_compare_exchange_weak(&top, &node->next, node)) {
    }
}

static Node *pop(void) {
    Node *node = atomic_load(&top);
    while (node != NULL && !atomic_compare_exchange_weak(&top, &node, node->next)) {
    }
    return node;
}

static void *work(void *argument) {
    Job *job = argument;
    push(job->pushed);
    Node *node = pop();
    assert(node != NULL);
    job->popped = node->value;
#ifdef BUG
    free(node);
#else
    job->retired = node;
#endif
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    Job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (Job){.pushed = 1 << i};
        pthread_create(&threads[i], NULL, work, &jobs[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    int sum = 0;
    for (int i = 0; i < THREADS; i++) {
        sum += jobs[i].popped;
        free(jobs[i].retired);
    }
    assert(sum == (1 << THREADS) - 1 && atomic_load(&top) == NULL);
    return 0;
}
