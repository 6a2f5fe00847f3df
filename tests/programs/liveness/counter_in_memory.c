// expect: TRUE with --property termination -DOTHER=1
// expect: FALSE(termination) with --property termination -DOTHER=0
#include <stdlib.h>

extern int __VERIFIER_nondet_int(void);

static void count_down(int *counter, int *tally) {
    while (*counter > 0) {
        --*counter;
        ++*tally;
    }
}

int main(void) {
    int *cells = malloc(100 * sizeof *cells);
    int index = __VERIFIER_nondet_int();
    if (index >= 0 && index < 99) {
        count_down(&cells[index], &cells[index + OTHER]);
    }
    return 0;
}
