// expect: TRUE with --property valid-memsafety
// expect: FALSE(valid-memcleanup) with --property valid-memcleanup
// expect: TRUE with --property valid-memcleanup -DFREE_ALL
// expect: TRUE with --property valid-memsafety -DFREE_ALL
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DOVERWRITE
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DFREE_HEAD
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DIGNORE
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DIN_CALL
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DIN_THREAD
#include <pthread.h>
#include <stdlib.h>

typedef struct Node {
    struct Node *next;
} Node;

Node *head;

static void push(void) {
    Node *node = malloc(sizeof *node);
    node->next = head;
    head = node;
}

static void *keep_in_local(void *ends_thread) {
    void *blocks[2] = {malloc(1), NULL};
    if (ends_thread) {
        pthread_exit(NULL);
    }
    return blocks[head == NULL ? 0 : 1];
}

int main(void) {
    for (int i = 0; i < 2; i++) {
        push();
    }
#if defined OVERWRITE
    head->next = NULL;
#elif defined FREE_HEAD
    free(head);
#elif defined IGNORE
    (void)malloc(1);
#elif defined IN_CALL
    free(keep_in_local(NULL));
#elif defined IN_THREAD
    pthread_t thread;
    pthread_create(&thread, NULL, keep_in_local, &head);
#elif defined FREE_ALL
    while (head != NULL) {
        Node *next = head->next;
        free(head);
        head = next;
    }
#endif
    return 0;
}
