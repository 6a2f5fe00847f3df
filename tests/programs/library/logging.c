// A format that reaches vfprintf through the program's own function is read too.
// expect: TRUE with -D LENGTH=2
// expect: FALSE(valid-deref) with -D LENGTH=3
#include <stdarg.h>
#include <stdio.h>

static void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

int main(void) {
    char unterminated[2] = {'a', 'b'};
    printf("%.*s\n", 1, unterminated);
    report("%ld: %.*s\n", 5L, LENGTH, unterminated);
}
