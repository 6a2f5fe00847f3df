// expect: TRUE
// expect: FALSE(no-overflow) with -DGLOBAL=INT_MAX+1
// expect: FALSE(no-overflow) with -DGLOBAL=1<<31
// expect: FALSE(no-overflow) with -DSTATIC=-INT_MIN
// expect: FALSE(no-overflow) with -DELEMENT=INT_MAX*2
// expect: FALSE(no-overflow) with -DENUMERATOR=3<<31
// expect: UNKNOWN(unsupported with -DCONDITION=(1<<31)<0
// expect: UNKNOWN(unsupported with -DCONDITION=number++<number++
// expect: TRUE with -DGLOBAL=1<<31 --property unreach-call
// expect: TRUE with -DCONDITION=number+(-1<<4)
// expect: TRUE with -DCONDITION=number+(-1LL<<40) --data-model ILP32
// expect: FALSE(no-overflow) with -DCONDITION=number+(INT_MIN<<1)
// expect: FALSE(no-overflow) with -DCONDITION=number+(1LL<<63) --data-model ILP32
// expect: TRUE with -DCONDITION=bits<<(1<<2)
// expect: UNKNOWN(unsupported with -DGLOBAL=INT_MIN<<1
// expect: UNKNOWN(unsupported with -DGLOBAL=-3<<30
// expect: TRUE with -DGLOBAL=~0<<4
// expect: UNKNOWN(unsupported with -DDIVIDEND=INT_MIN
// expect: TRUE with -DDIVIDEND=-4
#include <limits.h>

#ifdef DIVIDEND
int quotient = DIVIDEND / -1;
#endif

#ifdef GLOBAL
int global = GLOBAL;
#endif

enum { NEVER_USED = 1 << 31 };

static inline int never_called(void) {
    int cells[2] = {INT_MAX + 1, 0};
    return cells[0];
}

int main(void) {
    int number = 0;
    unsigned bits = UINT_MAX / 2;
    if (number == 1) {
        int never_reached[2] = {INT_MAX + 1, 0};
    }
#ifdef STATIC
    static int kept = STATIC;
#endif
#ifdef ELEMENT
    int cells[2] = {0, ELEMENT};
#endif
#ifdef ENUMERATOR
    enum { USED = ENUMERATOR };
    number = USED;
#endif
#ifdef CONDITION
    if (CONDITION) {
        number = 1;
    }
#endif
    return number;
}
