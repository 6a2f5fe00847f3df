// A scan stops at the cell that is known to end it.
// expect: TRUE with --property valid-memsafety --strategy engine=modular
// expect: UNKNOWN(incomplete with --property valid-memsafety --strategy engine=modular -D BROKEN=1
// expect: FALSE(valid-deref) with --property valid-memsafety -D BROKEN=1
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

int main(void) {
    int length = __VERIFIER_nondet_int();
    if (length < 0 || length > 100000) {
        return 0;
    }
    char *text = malloc(length + 1);
    text[length] = BROKEN;
    int i = 0;
    while (text[i] != 0) {
        i++;
    }
    free(text);
}
