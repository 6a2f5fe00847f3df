// Each way in which strtol can refuse an argument is possible, and no other.
// expect: TRUE with -DCLAIM=end!=arguments[1]||number==0
// expect: TRUE with -DCLAIM=errno==0||number==LONG_MAX||number==LONG_MIN
// expect: TRUE with -DCLAIM=*end!=55
// expect: FALSE(unreach-call) with -DCLAIM=end!=arguments[1]
// expect: FALSE(unreach-call) with -DCLAIM=end!=arguments[1]||*end!=0
// expect: FALSE(unreach-call) with -DCLAIM=number!=12||*end==0
// expect: FALSE(unreach-call) with -DCLAIM=errno==0
// expect: FALSE(unreach-call) with -DCLAIM=errno!=0||number!=LONG_MAX
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (count == 2) {
        char *end = NULL;
        long number = strtol(arguments[1], &end, 10);
        assert(CLAIM);
    }
    return 0;
}
