// The scan stops at the last byte at the latest.
// expect: TRUE with --property termination
#include <stdlib.h>

int __VERIFIER_nondet_int(void);

int main(void) {
    int length = __VERIFIER_nondet_int();
    if (length < 1) {
        return 0;
    }
    char *text = malloc(length);
    text[length - 1] = 0;
    char *at = text;
    while (*at != 0) {
        at++;
    }
    return 0;
}
