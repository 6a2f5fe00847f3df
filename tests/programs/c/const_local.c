// expect: TRUE
// expect: TRUE with --data-model ILP32
// expect: FALSE(valid-deref) with -DPLACE=scalar
// expect: FALSE(valid-deref) with -DPLACE=seen
// expect: FALSE(valid-deref) with -DPLACE=cells[1]
// expect: FALSE(valid-deref) with -DPLACE=nested.first.left
// expect: FALSE(valid-deref) with -DPLACE=returned.cells[0]
// expect: FALSE(valid-deref) with -DPLACE=parameter
// expect: FALSE(valid-deref) with -DPLACE=copied.cells[1]
// expect: FALSE(valid-deref) with -DPLACE=own
// expect: FALSE(valid-deref) with -DTHROUGH_POINTER
// expect: UNKNOWN(unsupported with -DPLACE=scalar --property unreach-call
#include <assert.h>

typedef struct {
    int left, right;
} Pair;

typedef struct {
    int cells[8];
} Large;

_Thread_local const int own = 1;

static Large large(int first) { return (Large){{first}}; }

static void check(const int parameter, const Pair pair, const Large copied) {
    const int scalar = parameter;
    const int seen = parameter;
    const int *pointer = &seen;
    const int cells[3] = {parameter, 2};
    const int many[200] = {1, 2, 3};
    const struct {
        Pair first, second;
        const void *self;
    } nested = {{parameter, 2}, pair, &nested};
    const Large returned = large(parameter);
    assert(scalar + *pointer + cells[0] + many[0] + nested.second.left + returned.cells[0] +
               copied.cells[0] ==
           7);
#ifdef PLACE
    *(int *)&PLACE = 0;
#endif
#ifdef THROUGH_POINTER
    *(int *)pointer = 0;
#endif
}

int main(void) {
    check(1, (Pair){1, 2}, large(1));
    return 0;
}
