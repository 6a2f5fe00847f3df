// exit runs the handlers, last first; _Exit does not.
// expect: TRUE with -D END=exit --property unreach-call --property valid-memcleanup
// expect: FALSE(valid-memcleanup) with -D END=_Exit --property valid-memcleanup
#include <assert.h>
#include <stdlib.h>

static int *block;

static void clear(void) { *block = 0; }

static void release(void) {
    assert(*block == 0);
    free(block);
}

int main(void) {
    block = malloc(sizeof *block);
    atexit(release);
    atexit(clear);
    END(0);
}
