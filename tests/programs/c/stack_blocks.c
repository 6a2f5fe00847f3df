// Each call of alloca gives a new block, which lives until the function returns.
// expect: TRUE
#include <alloca.h>
#include <assert.h>

int main(void) {
    int *previous = 0;
    for (int i = 0; i < 3; i++) {
        int *cell = alloca(sizeof(int));
        *cell = i;
        assert(i == 0 || *previous == i - 1);
        previous = cell;
    }
    return 0;
}
