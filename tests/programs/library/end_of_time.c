// A time_t of 32 bits can be at its greatest value.
// expect: TRUE with --data-model LP64
// expect: FALSE(no-overflow) with --data-model ILP32
#include <time.h>

int main(void) { return time(NULL) + 60 == 0; }
