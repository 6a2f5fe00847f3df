// A field that is always written before its object is shared holds only what is written.
// expect: TRUE with --property unreach-call --strategy engine=modular
// expect: UNKNOWN(incomplete with --property unreach-call --strategy engine=modular -D BROKEN=1
// expect: FALSE(unreach-call) with --property unreach-call -D BROKEN=1
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
struct node {
    int value;
    struct node *next;
} *head;

void *work(void *unused) {
    struct node *node = malloc(sizeof *node);
    if (!BROKEN) {
        node->value = 1;
    }
    pthread_mutex_lock(&mutex);
    node->next = head;
    head = node;
    for (struct node *each = head; each != NULL; each = each->next) {
        assert(each->value >= 0);
    }
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    pthread_t id;
    while (1) {
        pthread_create(&id, NULL, work, NULL);
    }
}
