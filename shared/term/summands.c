#include "shared/term/summands.h"

Number sum_coefficient(Term sum, Term atom) {
    for (uint32_t i = 0; sum->kind == TERM_SUM && i < sum->arity; i++) {
        if (sum->arguments[i] == atom) {
            return sum->coefficients[i];
        }
    }
    return sum == atom;
}

Number sum_linear_coefficient(Term sum, Term variable) {
    for (uint32_t i = 0; sum->kind == TERM_SUM && i < sum->arity; i++) {
        if (sum->arguments[i] != variable && term_mentions(sum->arguments[i], variable)) {
            return 0;
        }
    }
    return sum_coefficient(sum, variable);
}

Number sum_constant(Term sum) {
    return sum->kind == TERM_SUM || sum->kind == TERM_CONSTANT ? sum->value : 0;
}

Term sum_without_constant(Term sum) { return term_subtract(sum, term_integer(sum_constant(sum))); }

Term sum_divide(Term sum, Number divisor) {
    if (divisor == 1 || divisor == -1) {
        return term_scale(divisor, sum);
    }
    if ((sum->kind != TERM_SUM && !term_is_constant(sum)) || sum->value % divisor != 0) {
        return NULL;
    }
    Term quotient = term_integer(sum->value / divisor);
    for (uint32_t i = 0; i < sum->arity; i++) {
        if (sum->coefficients[i] % divisor != 0) {
            return NULL;
        }
        quotient =
            term_add(quotient, term_scale(sum->coefficients[i] / divisor, sum->arguments[i]));
    }
    return quotient;
}

Term sum_solve(Term sum, Term variable) {
    Number factor = sum_linear_coefficient(sum, variable);
    return factor == 1 || factor == -1 ? term_subtract(variable, term_scale(factor, sum)) : NULL;
}
