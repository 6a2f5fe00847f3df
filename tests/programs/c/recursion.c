// expect: TRUE
// expect: FALSE(unreach-call) with -DEXPECTED=7
#include <assert.h>

#ifndef EXPECTED
#define EXPECTED 8
#endif

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int is_odd(unsigned n);
static int is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
static int is_odd(unsigned n) { return n != 0 && is_even(n - 1); }

/* The outer call's first argument is needed after the inner call. */
static int ackermann(int m, int n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

/* Each call has a cell of its own. */
static void descend(int depth, int *above) {
    int own = depth;
    if (depth > 0) {
        descend(depth - 1, &own);
    }
    *above += own;
}

int main(void) {
    int total = 0;
    descend(4, &total);
    assert(total == 10 && is_odd(7) && !is_even(5));
    assert(ackermann(2, 2) == 7);
    assert(fibonacci(6) == EXPECTED);
    return 0;
}
