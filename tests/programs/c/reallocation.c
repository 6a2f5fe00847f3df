// expect: TRUE with --property valid-memsafety --property unreach-call
// expect: FALSE(unreach-call) with -DTAIL_IS_ZERO
// expect: FALSE(valid-deref) with -DOLD_POINTER
#include <assert.h>
#include <stdlib.h>

int main(void) {
    int count = 2;
    int *old = calloc(count, sizeof(int));
    old[count - 1] = 5;
    int *grown = realloc(old, 2 * count * sizeof(int));
    assert(grown[0] == 0 && grown[1] == 5);
#ifdef TAIL_IS_ZERO
    assert(grown[count] == 0);
#endif
#ifdef OLD_POINTER
    old[0] = 1;
#endif
    free(grown);
    return 0;
}
