// A pointer that is read at an index from the input keeps its block reachable in every case.
// expect: TRUE with --property valid-memsafety --strategy engine=explore,goal=proof
// expect: FALSE(valid-memtrack) with --property valid-memsafety --strategy engine=explore,goal=proof -D BROKEN=1
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

unsigned __VERIFIER_nondet_uint(void);

struct node {
    struct node *next;
} *slots[6];

int main(void) {
    for (int i = 0; i < 6; i++) {
        slots[i] = calloc(1, sizeof(struct node));
    }
    unsigned chosen = __VERIFIER_nondet_uint();
    if (chosen < 6) {
        struct node *first = malloc(sizeof *first);
        first->next = slots[chosen];
        slots[chosen] = first;
        if (BROKEN) {
            first->next = NULL;
        }
    }
}
