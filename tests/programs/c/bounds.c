// expect: TRUE
// expect: FALSE(valid-deref) with -DINDEX=4
// expect: FALSE(valid-deref) with -DINDEX=-1
// expect: FALSE(valid-deref) with -DMEMBER=2
// expect: FALSE(valid-deref) with -DSHORT_BLOCK
// expect: FALSE(valid-deref) with -DLITERAL
#include <stdlib.h>

#ifndef INDEX
#define INDEX 3
#endif
#ifndef MEMBER
#define MEMBER 1
#endif

unsigned char __VERIFIER_nondet_uchar(void);

int cells[4];
struct {
    int row[2];
    int after;
} record;

int main(void) {
    int index = INDEX;
    int member = MEMBER;
    cells[index] = 1;
    record.row[member] = 1;
    unsigned count = __VERIFIER_nondet_uchar() + 1U;
#ifdef SHORT_BLOCK
    long *block = malloc(count * sizeof(int));
#else
    long *block = malloc(count * sizeof(long));
#endif
    block[count - 1] = 0;
    free(block);
#ifdef LITERAL
    char *text = "fixed";
    text[0] = 'm';
#endif
    return record.after;
}
