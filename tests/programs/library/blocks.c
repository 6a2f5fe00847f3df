// Block functions whose size is not a constant.
// expect: TRUE with -D MOST=3
// expect: FALSE(valid-deref) with -D MOST=4
#include <assert.h>
#include <string.h>

unsigned char __VERIFIER_nondet_uchar(void);

int main(void) {
    int cells[4] = {1, 2, 3, 4};
    unsigned count = __VERIFIER_nondet_uchar();
    if (count >= 2 && count <= MOST) {
        memmove(cells + 1, cells, count * sizeof *cells);
        assert(cells[1] == 1 && cells[2] == 2);
        memset(cells, 0xFF, count * sizeof *cells);
        assert(cells[1] == -1 && cells[3] > 0);
    }
}
