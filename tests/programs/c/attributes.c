// No attribute hides a call, a scope or an overflow, and no pragma is dropped in silence.
// expect: TRUE
// expect: FALSE(unreach-call) with -DEXTRA=reach_error()
// expect: FALSE(valid-deref) with -DEXTRA=*escape()=1
// expect: FALSE(no-overflow) with -DEXTRA=shifted(1)
// expect: UNKNOWN(unsupported with -DPARALLEL
#define INLINED static inline __attribute__((always_inline))

INLINED void reach_error(void) {}

INLINED int *escape(void) {
    int local;
    int *address = &local;
    return address;
}

__attribute__((no_sanitize("undefined"))) static int shifted(int number) { return number << 31; }

int main(void) {
    int sum = 0;
#ifdef PARALLEL
#pragma omp parallel for
#endif
    for (int i = 0; i < 2; i++) {
        sum++;
    }
#ifdef EXTRA
    EXTRA;
#endif
    return 0;
}
