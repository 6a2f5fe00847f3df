#include <limits.h>

#define BACKWARDS (-1)
#define RATIO(left, right) ((left) / (right))
#define LOWEST INT_MIN

enum { BEFORE = -2, FAILURE };
enum { WIDTH = 8, STEP = 2 };
