// expect: TRUE
// expect: UNKNOWN(unsupported with -DCHECK_ERRNO
// expect: FALSE(valid-deref) with -DUNTERMINATED
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char text[2] = "1";
#ifdef UNTERMINATED
    text[1] = '2';
#endif
    printf("%f %f\n", sqrt(atof(text) - 2), powf(2, 3));
#ifdef CHECK_ERRNO
    assert(errno == 0);
#endif
    return 0;
}
