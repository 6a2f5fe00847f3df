// Only the monotonic clock never goes back.
// expect: TRUE with -D CLOCK=CLOCK_MONOTONIC
// expect: FALSE(unreach-call) with -D CLOCK=CLOCK_REALTIME
#include <assert.h>
#include <time.h>

int main(void) {
    struct timespec before, after;
    clock_gettime(CLOCK, &before);
    clock_gettime(CLOCK, &after);
    assert(before.tv_sec <= after.tv_sec && after.tv_nsec < 1000000000);
}
