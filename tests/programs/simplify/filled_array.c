// Inputs stored in an untouched array are no news, but they are once it has been read or written.
// expect: TRUE with --property unreach-call
// expect: FALSE(unreach-call) with --property unreach-call -D READ
// expect: FALSE(unreach-call) with --property unreach-call -D WRITTEN
#include <assert.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);

int main(void) {
    int count = __VERIFIER_nondet_int();
    if (count < 1 || count > 1000) {
        return 0;
    }
    int *cells = malloc(count * sizeof(int));
    int before = 0;
#if defined READ
    before = cells[0];
#elif defined WRITTEN
    cells[0] = 0;
#endif
    int i = 0;
    for (; i < count; i++) {
        cells[i] = __VERIFIER_nondet_int();
    }
    assert(i == count);
#if defined READ || defined WRITTEN
    assert(cells[0] == before);
#endif
    return before;
}
