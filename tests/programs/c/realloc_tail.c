// expect: TRUE with --property unreach-call --property valid-memsafety
// expect: FALSE(unreach-call) with -DREGROWN
// expect: FALSE(unreach-call) with -DGROWN_TWICE
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DCUT_MEMBER
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DCUT_ELEMENT
#include <assert.h>
#include <stdlib.h>

#ifndef CUT_ELEMENT
#define CUT_ELEMENT 0
#endif

_Bool __VERIFIER_nondet_bool(void);

/* What realloc cuts off is gone, and what it adds is arbitrary. */
int main(void) {
    int i = __VERIFIER_nondet_bool();

    int *regrown = malloc(4 * sizeof(int));
    regrown[i] = regrown[2 + i] = 7;
    regrown = realloc(realloc(regrown, 2 * sizeof(int)), 4 * sizeof(int));
    assert(regrown[i] == 7);
#ifdef REGROWN
    assert(regrown[2 + i] == 7);
#endif

    int *zeroed = realloc(realloc(calloc(2, sizeof(int)), 3 * sizeof(int)), 6 * sizeof(int));
    assert(zeroed[i] == 0);
#ifdef GROWN_TWICE
    assert(zeroed[4 + i] == 0);
#endif

    void **members = calloc(2, sizeof(void *));
    members[0] = malloc(1);
#ifdef CUT_MEMBER
    members[1] = malloc(1);
#endif
    members = realloc(members, sizeof(void *));

    void **elements = malloc(4 * sizeof(void *));
    for (int j = 0; j < 2 + CUT_ELEMENT; j++) {
        elements[j] = malloc(1);
    }
    elements = realloc(elements, 2 * sizeof(void *));
    exit(0);
}
