// A local ends with its block or its call, and each round of a loop has a new one.
// expect: TRUE
// expect: FALSE(valid-deref) with -DAFTER_BLOCK
// expect: FALSE(valid-deref) with -DAFTER_RETURN
// expect: FALSE(valid-deref) with -DLAST_ROUND
// expect: FALSE(valid-deref) with -DAFTER_VARIABLE_LENGTH
// expect: FALSE(unreach-call) with -DNOT_KEPT
#include <assert.h>

static void set(int *cell, int value) { *cell = value; }

static void leak(int **out) {
    int own = 1;
    *out = &own;
}

int main(void) {
    int outer = 0;
    int *pointer = &outer;
    for (int round = 0; round < 2; round++) {
        int inner;
#ifdef NOT_KEPT
        assert(round == 0 || inner == 5);
#endif
        set(&inner, 5);
#ifdef LAST_ROUND
        *pointer = 1;
        pointer = &inner;
#endif
    }
#ifdef LAST_ROUND
    pointer = &outer;
#endif
#ifdef AFTER_BLOCK
    {
        int inner = 0;
        pointer = &inner;
    }
#endif
#ifdef AFTER_RETURN
    leak(&pointer);
#endif
#ifdef AFTER_VARIABLE_LENGTH
    {
        int row[outer + 2];
        pointer = row;
    }
#endif
    return *pointer;
}
