/* <math.h>, and numbers with fractions in text. Floating point is not modelled, so what is left is
 * the memory that these functions touch. */
#include "shared/frontend/library/model.h"

#include <math.h>
#include <stdlib.h>

static double unknown_result(void) {
    if (USES(__errno_location) && __facet_guess(0, 1)) {
        errno = __facet_guess(0, 1) ? EDOM : ERANGE;
    }
    return (double)__facet_guess(LLONG_MIN, LLONG_MAX);
}

#define UNARY(name)                                                                                \
    double name(double x) { return unknown_result(); }                                             \
    float name##f(float x) { return (float)unknown_result(); }
#define BINARY(name)                                                                               \
    double name(double x, double y) { return unknown_result(); }                                   \
    float name##f(float x, float y) { return (float)unknown_result(); }

UNARY(sqrt)
UNARY(cbrt)
UNARY(exp)
UNARY(exp2)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(sinh)
UNARY(cosh)
UNARY(tanh)
BINARY(pow)
BINARY(fmod)
BINARY(atan2)
BINARY(hypot)

double atof(const char *text) {
    check_string(text);
    return unknown_result();
}
