// A loop steps by a recursive result.
// expect: TRUE with --property termination

int __VERIFIER_nondet_int(void);

int fib(int n) { return n < 2 ? 1 : fib(n - 1) + fib(n - 2); }

int main(void) {
    int x = __VERIFIER_nondet_int();
    while (x > 0) {
        x -= fib(x);
    }
    return 0;
}
