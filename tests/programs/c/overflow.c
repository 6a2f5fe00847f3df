// expect: TRUE
// expect: FALSE(no-overflow) with -DEXTRA=most+1
// expect: FALSE(no-overflow) with -DEXTRA=-least
// expect: FALSE(no-overflow) with -DEXTRA=least/minus_one
// expect: FALSE(no-overflow) with -DEXTRA=least%minus_one
// expect: FALSE(no-overflow) with -DEXTRA=most<<1
// expect: FALSE(no-overflow) with -DEXTRA=INT_MAX+1
// expect: FALSE(no-overflow) with -DEXTRA=wide*wide
// expect: FALSE(no-overflow) with -DEXTRA=most++
// expect: TRUE with --property unreach-call -DEXTRA=assert(most+1<0)
#include <assert.h>
#include <limits.h>
#include <stdatomic.h>

int main(void) {
    int most = INT_MAX;
    int least = INT_MIN;
    int minus_one = -1;
    unsigned short wide = USHRT_MAX;
    signed char narrow = SCHAR_MAX;
    atomic_int counter = INT_MAX;
    narrow++;
    counter++;
    assert(narrow == SCHAR_MIN && counter == INT_MIN);
    assert((unsigned)most + 1 == (unsigned)least && minus_one > 0U);
    assert(-7 / (minus_one + 3) == -3 && -7 % (minus_one + 3) == -1 && minus_one >> 1 == -1);
#ifdef EXTRA
    (void)(EXTRA);
#endif
    return wide;
}
