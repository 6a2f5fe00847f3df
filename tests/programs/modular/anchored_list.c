// No block is lost if each pointer that is overwritten is stored again.
// expect: TRUE with --property valid-memsafety --strategy engine=modular
// expect: UNKNOWN(incomplete with --property valid-memsafety --strategy engine=modular -D BROKEN=1
// expect: FALSE(valid-memtrack) with --property valid-memsafety -D BROKEN=1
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
    node->value = 0;
    pthread_mutex_lock(&mutex);
    node->next = BROKEN ? NULL : head;
    head = node;
    for (struct node *each = head; each != NULL; each = each->next) {
        each->value = 1;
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
