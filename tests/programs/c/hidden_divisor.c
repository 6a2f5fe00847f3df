// INT_MIN / -1 in a constant initialiser, where only a header spells out its parts.
// expect: UNKNOWN(unsupported with -DLEFT=LOWEST -DRIGHT=BACKWARDS
// expect: UNKNOWN(unsupported with -DLEFT=LOWEST -DRIGHT=FAILURE
// expect: UNKNOWN(unsupported with -DLEFT=LOWEST -DRIGHT=1-2
// expect: UNKNOWN(unsupported with -DLEFT=LOWEST -DRIGHT=direction
// expect: TRUE with -DLEFT=LOWEST -DRIGHT=STEP
// expect: TRUE with -DLEFT=WIDTH-1 -DRIGHT=BACKWARDS
#include "hidden_divisor.h"

static const int direction = BACKWARDS;
static int quotient = RATIO(LEFT, RIGHT);

int main(void) { return quotient == 0; }
