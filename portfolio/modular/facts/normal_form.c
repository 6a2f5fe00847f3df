/* Rewriting a term by the solved equalities, and deciding the parts of it that bounds decide. */
#include "portfolio/modular/facts/facts.h"
#include "portfolio/modular/facts/forms.h"

static Memo estimates = {.size = sizeof(Interval)};
static Memo normal_forms = {.size = sizeof(Term)};

static Interval stored_range(const Facts *facts, Term form) {
    const Fact *fact = facts_find(facts, form);
    return fact == NULL ? interval_everything() : fact->range;
}

static Interval declared_range(const Facts *facts, Term variable) {
    if (is_index(variable)) {
        return interval_everything();
    }
    const Variable *declared =
        &g_array_index(facts->variables, Variable, variable->symbol.variable);
    return (Interval){declared->low, declared->high};
}

/* What holds of every cell holds of this one. */
static Interval estimate_cell(const Facts *facts, Term cell) {
    Term array = cell_array(cell);
    if (array == NULL) {
        return interval_everything();
    }
    Interval range =
        interval_meet(declared_range(facts, array), stored_range(facts, any_cell(cell)));
    Term row = cell->arguments[0];
    if (row != array) {
        Term last = any_index(sort_dimensions(array->sort) - 1);
        range = interval_meet(range, stored_range(facts, term_select(row, last)));
    }
    return range;
}

static Interval estimate(const Facts *facts, Term term, uint32_t walk);

static Interval estimate_operation(const Facts *facts, Term term, uint32_t walk) {
    if (term->kind == TERM_SELECT) {
        return estimate_cell(facts, term);
    }
    Interval *arguments = g_newa(Interval, term->arity);
    for (uint32_t i = 0; i < term->arity; i++) {
        Term argument = term->arguments[i];
        arguments[i] =
            argument->sort == SORT_INTEGER ? estimate(facts, argument, walk) : (Interval){0, 1};
    }
    return interval_of_operation(term, arguments);
}

static Interval estimate(const Facts *facts, Term term, uint32_t walk) {
    if (term->kind == TERM_CONSTANT) {
        return interval_point(term->value);
    }
    if (term->kind == TERM_VARIABLE) {
        return interval_meet(declared_range(facts, term), stored_range(facts, term));
    }
    const Interval *known = memo_find(&estimates, walk, term);
    if (known != NULL) {
        return *known;
    }
    facts_work++;
    Interval range = estimate_operation(facts, term, walk);
    Linear linear = linear_of(term);
    const Fact *fact = facts_find(facts, linear.form);
    if (fact != NULL) {
        Interval scaled = interval_scale(linear.factor, fact->range);
        range = interval_meet(range, interval_add(scaled, interval_point(linear.constant)));
    }
    memo_keep(&estimates, walk, term, &range);
    return range;
}

Interval facts_estimate(const Facts *facts, Term term) {
    return estimate(facts, term, memo_start(&estimates));
}

static Term definition_of(const Facts *facts, Term atom) {
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (fact->pivot == atom) {
            return form_solve(fact->form, atom, fact->range.low);
        }
    }
    return NULL;
}

static Term decide(const Facts *facts, Term formula) {
    if (formula->kind == TERM_IS_ZERO || formula->kind == TERM_AT_MOST_ZERO) {
        Interval range = facts_estimate(facts, formula->arguments[0]);
        bool is_equality = formula->kind == TERM_IS_ZERO;
        if (range.low > 0 || (is_equality && range.high < 0)) {
            return term_false();
        }
        if (range.high <= 0 && (!is_equality || range.low == 0)) {
            return term_true();
        }
        return is_equality && facts_find(facts, term_not(formula)) != NULL ? term_false() : formula;
    }
    return formula->kind == TERM_OR && facts_find(facts, formula) != NULL ? term_true() : formula;
}

/* Wrapping subtracts a constant if the whole range of the argument lies in one lap. */
static Term unwrap(const Facts *facts, Term wrap) {
    Term argument = wrap->arguments[0];
    for (unsigned attempt = 0; attempt < 2; attempt++) {
        Interval range =
            attempt == 0 ? facts_estimate(facts, argument) : facts_range_of_normal(facts, argument);
        if (range.low == NUMBER_MIN || range.high == NUMBER_MAX || interval_is_empty(range)) {
            continue;
        }
        Number shift = number_wrap(range.low, wrap->width, wrap->is_signed) - range.low;
        if (number_wrap(range.high, wrap->width, wrap->is_signed) - range.high == shift) {
            return term_add(argument, term_integer(shift));
        }
    }
    return wrap;
}

/* Multiples of a constant divisor do not change the remainder. */
static Term reduce_remainder(const Facts *facts, Term remainder) {
    Term dividend = remainder->arguments[0];
    Term divisor = remainder->arguments[1];
    if (!term_is_constant(divisor) || divisor->value <= 0) {
        return remainder;
    }
    if (interval_includes((Interval){0, divisor->value - 1}, facts_estimate(facts, dividend))) {
        return dividend;
    }
    if (dividend->kind != TERM_SUM) {
        return remainder;
    }
    Number *coefficients = g_newa(Number, dividend->arity);
    for (uint32_t i = 0; i < dividend->arity; i++) {
        coefficients[i] = dividend->coefficients[i] % divisor->value;
    }
    return term_mod(term_sum(number_mod(dividend->value, divisor->value), dividend->arity,
                             coefficients, dividend->arguments),
                    divisor);
}

static Term normalise(const Facts *facts, Term term, uint32_t walk);

/* A read of an array that is no variable, as a choice between reads of its parts. */
static Term open_read(Term read) {
    Term array = read->arguments[0];
    Term index = read->arguments[1];
    if (array->kind == TERM_STORE) {
        return term_choice(term_equal(array->arguments[1], index), array->arguments[2],
                           term_select(array->arguments[0], index));
    }
    if (array->kind == TERM_CHOICE) {
        return term_choice(array->arguments[0], term_select(array->arguments[1], index),
                           term_select(array->arguments[2], index));
    }
    return read;
}

/* The term's arguments are in normal form. */
static Term finish(const Facts *facts, Term term, uint32_t walk) {
    Term simpler = term;
    if (term->kind == TERM_SELECT) {
        simpler = open_read(term);
    } else if (term->kind == TERM_WRAP) {
        simpler = unwrap(facts, term);
    } else if (term->kind == TERM_MOD) {
        simpler = reduce_remainder(facts, term);
    }
    if (simpler != term) {
        return normalise(facts, simpler, walk);
    }
    if (term->sort != SORT_INTEGER || term->kind == TERM_SUM) {
        return term->sort == SORT_BOOLEAN ? decide(facts, term) : term;
    }
    Term definition = definition_of(facts, term);
    if (definition != NULL) {
        return definition;
    }
    Interval range = facts_estimate(facts, term);
    return interval_is_point(range) && !mentions_any_index(term) ? term_integer(range.low) : term;
}

static Term normalise_arguments(const Facts *facts, Term term, uint32_t walk) {
    Term *arguments = g_newa(Term, term->arity);
    bool changed = false;
    for (uint32_t i = 0; i < term->arity; i++) {
        arguments[i] = normalise(facts, term->arguments[i], walk);
        changed |= arguments[i] != term->arguments[i];
        if (term->kind == TERM_CHOICE && term_is_constant(arguments[0])) {
            return normalise(facts, term->arguments[term_is_true(arguments[0]) ? 1 : 2], walk);
        }
    }
    return finish(facts, changed ? term_rebuild(term, arguments) : term, walk);
}

static Term normalise(const Facts *facts, Term term, uint32_t walk) {
    if (term->kind == TERM_CONSTANT) {
        return term;
    }
    const Term *known = (const Term *)memo_find(&normal_forms, walk, term);
    if (known != NULL) {
        return *known;
    }
    facts_work++;
    /* Should rewriting come back to this term, it stops there. */
    memo_keep(&normal_forms, walk, term, (const void *)&term);
    Term result =
        term->arity == 0 ? finish(facts, term, walk) : normalise_arguments(facts, term, walk);
    memo_keep(&normal_forms, walk, term, (const void *)&result);
    return result;
}

Term facts_normalise(const Facts *facts, Term term) {
    return normalise(facts, term, memo_start(&normal_forms));
}

bool facts_resolve_atom(const Facts *facts, Term form) {
    for (uint32_t i = 0; i < form_length(form); i++) {
        Term atom = form_atom(form, i);
        if ((atom->kind == TERM_WRAP && unwrap(facts, atom) != atom) ||
            (atom->kind == TERM_CHOICE &&
             term_is_constant(facts_normalise(facts, atom->arguments[0])))) {
            return true;
        }
    }
    return false;
}
