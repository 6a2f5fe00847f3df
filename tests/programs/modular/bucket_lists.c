// Lists that are built at the start share no node, so each may have a lock of its own.
// expect: TRUE with --property no-data-race --strategy engine=modular,effort=cells
// expect: TRUE with --property valid-memsafety --strategy engine=modular,effort=cells
// expect: TRUE with --property no-overflow --strategy engine=modular,effort=cells
// expect: TRUE with --strategy engine=modular,effort=cells
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular,effort=cells -D BROKEN=1
// expect: FALSE(no-data-race) with --property no-data-race -D BROKEN=1
// expect: UNKNOWN(incomplete with --property no-data-race --strategy engine=modular,effort=cells -D BROKEN=2
// expect: UNKNOWN(incomplete with --property valid-memsafety --strategy engine=modular,effort=cells -D BROKEN=3
// expect: FALSE(valid-memtrack) with --property valid-memsafety -D BROKEN=3
// expect: UNKNOWN(incomplete with --property valid-memsafety --strategy engine=modular,effort=cells -D BROKEN=4
// expect: FALSE(valid-memtrack) with --property valid-memsafety -D BROKEN=4
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular,effort=cells -D BROKEN=5
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular,effort=cells -D BROKEN=6
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

enum { BUCKETS = 4, NODES = 100, THREADS = 50 };

unsigned __VERIFIER_nondet_uint(void);

struct node {
    int visits;
    struct node *next;
} *buckets[BUCKETS];
pthread_mutex_t locks[BUCKETS];

void *visit(void *unused) {
    unsigned bucket = __VERIFIER_nondet_uint();
    if (bucket >= BUCKETS) {
        return NULL;
    }
    pthread_mutex_lock(&locks[bucket]);
    for (struct node *node = buckets[bucket]; node != NULL; node = node->next) {
        node->visits++;
        if (BROKEN == 4) {
            node->next = NULL;
        }
    }
    pthread_mutex_unlock(&locks[bucket]);
    if (BROKEN == 2) {
        pthread_mutex_unlock(&locks[0]);
    }
    return NULL;
}

int main(void) {
    for (int i = 0; i < NODES; i++) {
        struct node *node = malloc(sizeof *node);
        node->visits = INT_MAX - THREADS + (BROKEN == 5 && i == 77 ? 1 : -1);
        node->next = BROKEN == 3 && i == 77 ? NULL : buckets[i % BUCKETS];
        buckets[i % BUCKETS] = node;
    }
    if (BROKEN == 1) {
        buckets[0]->next->next = buckets[1]->next;
    }
    if (BROKEN == 6) {
        buckets[2]->next->next = buckets[2];
    }
    pthread_t id;
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&id, NULL, visit, NULL);
    }
}
