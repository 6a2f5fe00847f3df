// Each pass over a declaration makes the value indeterminate, but the object stays the same.
// expect: TRUE
// expect: FALSE(unreach-call) with -DOLD=cells[1]
// expect: FALSE(unreach-call) with -DOLD=pair.right
// expect: FALSE(unreach-call) with -DOLD=many[0]
// expect: FALSE(unreach-call) with -DOLD=scalar
// expect: FALSE(unreach-call) with -DIN_BLOCK
// expect: FALSE(unreach-call) with -DFIRST_PASS
#include <assert.h>

static void in_function(void) {
    int round = 0;
    int *kept = 0;
    int before[2];
again:;
    int cells[2];
    struct {
        int left, right;
    } pair;
    int scalar;
    int counted[1] = {round == 0 ? 1 : *kept + counted[0]};
#ifdef OLD
    int many[200];
    assert(round == 0 || OLD == 1);
    many[0] = 1;
#endif
    if (round++ == 0) {
        before[0] = cells[1] = pair.right = scalar = 1;
        kept = before;
        goto again;
    }
    assert(counted[0] == 2);
}

static void in_block(void) {
    int *kept = 0;
    {
    again:;
        int cells[2];
        if (kept == 0) {
            kept = cells;
            *kept = 1;
            goto again;
        }
#ifndef IN_BLOCK
        *kept = 1;
#endif
        assert(cells[0] == 1);
    }
}

static void after_use(void) {
    goto use;
declare:;
    int value;
#ifdef FIRST_PASS
    assert(value == 1);
#endif
    return;
use:
    value = 1;
    goto declare;
}

int main(void) {
    in_function();
    in_block();
    after_use();
    return 0;
}
