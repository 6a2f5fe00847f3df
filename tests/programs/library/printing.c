// printf reads a string up to its end or its precision, and no other pointer.
// expect: TRUE with -D FORMAT=PRECISE
// expect: TRUE with -D FORMAT=NOTHING
// expect: TRUE with -D FORMAT=POINTER
// expect: FALSE(valid-deref) with -D FORMAT=WHOLE
#include <stdio.h>

#define PRECISE "%d%% %.2s"
#define NOTHING "%d %.0s"
#define POINTER "%d %p"
#define WHOLE "%d %s"

int main(void) {
    char unterminated[2] = {'a', 'b'};
    fprintf(stderr, FORMAT, 1, unterminated);
    puts("done");
}
