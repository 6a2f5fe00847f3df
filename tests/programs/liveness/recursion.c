// expect: TRUE with --property termination -DSTEP=1
// expect: FALSE(termination) with --property termination -DSTEP=0
extern int __VERIFIER_nondet_int(void);

/* The outer call ends only because of what the inner one returns. */
static int shrink(int n) { return n <= 0 ? n : shrink(shrink(n - 1) + 1 - STEP); }

static int paths(int across, int down) {
    return across <= 0 || down <= 0 ? 1 : paths(across - 1, down) + paths(across, down - 1);
}

int main(void) {
    for (int size = __VERIFIER_nondet_int(); size > 0; size--) {
        paths(size, size);
    }
    return shrink(__VERIFIER_nondet_int());
}
