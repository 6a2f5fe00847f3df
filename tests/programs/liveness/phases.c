// expect: TRUE with --property termination -DPULL=1
// expect: FALSE(termination) with --property termination -DPULL=0
extern int __VERIFIER_nondet_int(void);

int main(void) {
    int height = __VERIFIER_nondet_int();
    int speed = __VERIFIER_nondet_int();
    int thrust = __VERIFIER_nondet_int();
    while (height > 0) {
        height += speed;
        speed += thrust;
        thrust -= PULL;
    }
    return 0;
}
