/* Each acquire is followed by a release:
 *
 *     facet verify --property examples/lock_rule.prp examples/lock_rule.c
 *
 * That holds only because the inner loop ends, so the proof is a ranking function. With -D LEAKS, a
 * request that is cancelled keeps the lock. */
// expect: TRUE with --property examples/lock_rule.prp
// expect: FALSE(ltl) with --property examples/lock_rule.prp -D LEAKS
extern int __VERIFIER_nondet_int(void);

static int is_held;

static void acquire(void) { is_held = 1; }
static void release(void) { is_held = 0; }

static void serve_request(void) {
    acquire();
    for (int packets = __VERIFIER_nondet_int(); packets > 0; packets--) {
        int is_cancelled = __VERIFIER_nondet_int();
        if (is_cancelled) {
#ifndef LEAKS
            release();
#endif
            return;
        }
    }
    release();
}

int main(void) {
    for (;;) {
        serve_request();
    }
}
