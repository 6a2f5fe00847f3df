// expect: TRUE with --property valid-memsafety
// expect: FALSE(valid-free) with --property valid-memsafety -DTWICE
// expect: FALSE(valid-free) with --property valid-memsafety -DMIDDLE
// expect: FALSE(valid-free) with --property valid-memsafety -DLOCAL
// expect: FALSE(valid-deref) with --property valid-memsafety -DUSED
#include <stdlib.h>

int main(void) {
    int local = 0;
    int *blocks[3];
    for (int i = 0; i < 3; i++) {
        blocks[i] = malloc(2 * sizeof(int));
    }
    int *second = blocks[1];
#ifdef MIDDLE
    blocks[1]++;
#endif
#ifdef LOCAL
    blocks[1] = &local;
#endif
    for (int i = 0; i < 3; i++) {
        *blocks[i] = local;
        free(blocks[i]);
    }
    free(NULL);
#ifdef TWICE
    free(second);
#endif
#ifdef USED
    *second = 1;
#endif
    return 0;
}
