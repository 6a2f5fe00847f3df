/* Small ways to take terms apart and to recast them. */
#pragma once

#include "shared/term/term.h"

/* The variable that a term is, or that it is a cell or a row of; NULL for any other term. */
static inline Term cell_array(Term term) {
    while (term->kind == TERM_SELECT) {
        term = term->arguments[0];
    }
    return term->kind == TERM_VARIABLE ? term : NULL;
}

/* A Boolean as 0 or 1; any other term as it is. */
static inline Term term_as_integer(Term term) {
    return term->sort == SORT_BOOLEAN ? term_choice(term, term_integer(1), term_integer(0)) : term;
}

/* Version 1 of a variable, which stands for its value before an assignment. */
static inline Term term_earlier_copy(Term variable) {
    Symbol symbol = variable->symbol;
    symbol.version = 1;
    return term_variable(symbol, variable->sort);
}
