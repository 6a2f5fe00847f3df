// Two nested scans.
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
    int size = __VERIFIER_nondet_int();
    if (size < 1) {
        return 0;
    }
    char *set = malloc(size);
    set[size - 1] = 0;
    for (char *at = text; *at != 0; at++) {
        char *member = set;
        while (*member != 0 && *member != *at) {
            member++;
        }
        if (*member == 0) {
            break;
        }
    }
    return 0;
}
