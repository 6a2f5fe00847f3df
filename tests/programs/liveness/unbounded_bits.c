// Bit operations keep what a signed integer has beyond the width of its type.
// expect: FALSE(termination) with --property termination -DNEXT=(x+1)|1
// expect: FALSE(termination) with --property termination -DNEXT=(x<<1)|1
// expect: TRUE with --property termination -DNEXT=(x-1)&~1
int main(void) {
    int x = 1001;
    while (x > 0) {
        x = NEXT;
    }
}
