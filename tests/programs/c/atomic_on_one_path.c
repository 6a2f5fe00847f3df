// The store is reached inside an atomic section and outside, and stores another value each way.
// expect: FALSE(unreach-call) with -DEXCLUDED=1
// expect: FALSE(unreach-call) with -DEXCLUDED=2
// expect: TRUE with -DEXCLUDED=3
#include <assert.h>

_Bool __VERIFIER_nondet_bool(void);
void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

int stored;

int main(void) {
    _Bool is_atomic = __VERIFIER_nondet_bool();
    int value = 1;
    if (is_atomic) {
        __VERIFIER_atomic_begin();
        value = 2;
    }
    stored = value;
    if (is_atomic) {
        __VERIFIER_atomic_end();
    }
    assert(stored != EXCLUDED);
}
