// The error needs an overflow first, so only the relaxed program reaches it.
// expect: TRUE with --property unreach-call --strategy engine=refine
extern int __VERIFIER_nondet_int(void);
extern void reach_error(void);

int main(void) {
    long long wide = 0;
    int narrow = 0;
    while (__VERIFIER_nondet_int()) {
        narrow += 1500000000;
        wide += 1;
        if (wide == 2 && narrow != 0) {
            reach_error();
        }
    }
    return 0;
}
