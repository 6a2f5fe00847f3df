// Each cell is counted down in turn.
// expect: TRUE with --property termination
#include <stdlib.h>

int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int();
    if (n < 1) {
        return 0;
    }
    int *cells = malloc(n * sizeof(int));
    for (int i = 0; i < n; i++) {
        while (cells[i] > 0) {
            cells[i]--;
        }
    }
    return 0;
}
