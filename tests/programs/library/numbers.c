// expect: TRUE with -D VALUE=-5
// expect: FALSE(no-overflow) with -D VALUE=INT_MIN
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

int main(void) {
    const char *text = " -0x1Fg";
    char *end;
    int value = VALUE;
    assert(strtol(text, &end, 16) == -31 && end == text + 6);
    assert(strtol("x", &end, 10) == 0 && *end == 'x' && atoi("+042z") == 42);
    assert(strtoll("9223372036854775808", NULL, 10) == LLONG_MAX && errno == ERANGE);
    assert(isdigit('7') && !isalpha('7') && (isspace)('\n') && toupper('q') == 'Q');
    assert(abs(value) == 5);
}
