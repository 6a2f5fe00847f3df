// Block functions of a variable size carry pointers from one object to another.
// expect: TRUE with -D COPY=memmove -D EXPECTED=2
// expect: FALSE(unreach-call) with -D COPY=memmove -D EXPECTED=1
// expect: TRUE with -D COPY=memcpy -D EXPECTED=2
// expect: FALSE(unreach-call) with -D COPY=memcpy -D EXPECTED=1
#include <assert.h>
#include <stdlib.h>
#include <string.h>

_Bool __VERIFIER_nondet_bool(void);

int main(void) {
    int one = 1, two = 2;
    int *from[3] = {&one, &two, NULL};
    int **to = malloc(sizeof from);
    COPY(to, from, (2 + __VERIFIER_nondet_bool()) * sizeof *from);
    assert(*to[1] == EXPECTED);
}
