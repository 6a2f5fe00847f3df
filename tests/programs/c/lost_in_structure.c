// expect: TRUE with --property valid-memsafety
// expect: TRUE with --property valid-memsafety --data-model ILP32
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DEXTRA=kept=small().block
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DEXTRA=kept=large().block
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DEXTRA=(void)small().size
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DEXTRA=kept=block_of(large())
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DEXTRA=small()
// expect: FALSE(valid-deref) with --property valid-memsafety -DEXTRA=home->sizes[0]=1
// expect: UNKNOWN(unsupported with --property valid-memsafety -DEXTRA=kept=large().sizes
#include <stdlib.h>

typedef struct {
    void *block;
    int size;
} Small;

typedef struct {
    void *block;
    long sizes[4];
} Large;

void *kept;
Large *home;

static Small small(void) { return (Small){malloc(1), 1}; }

static Large large(void) {
    Large made = {malloc(1), {1}};
    home = &made;
    return made;
}

static void *block_of(Large whole) { return whole.block; }

int main(void) {
    for (int i = 0; i < 2; i++) {
        free((i ? small() : small()).block);
        free(block_of(large()));
    }
    Large whole = large();
#ifdef EXTRA
    EXTRA;
#endif
    kept = NULL;
    free(whole.block);
    return 0;
}
