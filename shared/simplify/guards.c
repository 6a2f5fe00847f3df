#include "shared/simplify/guards.h"

#include "shared/simplify/edit.h"

enum { MAX_CONJUNCTS = 64 };

static bool implies(Valuation *valuation, Term premise, Term conclusion) {
    bool does =
        !valuation_assume(valuation, premise) || valuation_range(valuation, conclusion).low == 1;
    valuation_reset(valuation);
    return does;
}

static Term shorter_clause(Term clause, Valuation *valuation) {
    for (unsigned i = 0; clause->kind == TERM_OR && clause->arity == 2 && i < 2; i++) {
        if (clause->arguments[i]->kind == TERM_AT_MOST_ZERO &&
            implies(valuation, clause->arguments[i], clause->arguments[1 - i])) {
            return clause->arguments[1 - i];
        }
    }
    return clause;
}

Term guard_without_redundancy(Term guard, Valuation *valuation) {
    uint32_t count = term_conjunct_count(guard);
    g_autofree Term *shorter = g_new(Term, count);
    bool has_changed = false;
    for (uint32_t i = 0; i < count; i++) {
        shorter[i] = shorter_clause(term_conjunct(guard, i), valuation);
        has_changed |= shorter[i] != term_conjunct(guard, i);
    }
    return has_changed ? term_all(count, shorter) : guard;
}

Term defined_given(Term defined, Term guard) {
    uint32_t count = term_conjunct_count(defined);
    if (term_is_constant(defined) || term_is_constant(guard) || count > MAX_CONJUNCTS) {
        return defined;
    }
    Term kept[MAX_CONJUNCTS];
    for (uint32_t i = 0; i < count; i++) {
        Term conjunct = term_conjunct(defined, i);
        bool follows = (conjunct->variable_mask & ~guard->variable_mask) == 0 &&
                       term_is_false(term_and(guard, term_not(conjunct)));
        kept[i] = follows ? term_true() : conjunct;
    }
    return term_all(count, kept);
}

static bool is_read_beyond_guard(const Step *step, Term input) {
    Step rest = *step;
    rest.guard = term_true();
    return step_mentions(&rest, input);
}

static bool satisfies(Term guard, Replacement choice) {
    bool does = true;
    for (uint32_t i = 0; does && i < term_conjunct_count(guard); i++) {
        Term conjunct = term_conjunct(guard, i);
        does = !term_mentions(conjunct, choice.variable) ||
               term_is_true(term_substitute(conjunct, replace_one, &choice));
    }
    return does;
}

static void settle_input(Step *step, Term input, Interval range) {
    const Number values[] = {CLAMP(0, range.low, range.high), CLAMP(1, range.low, range.high)};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        Replacement choice = {input, input->sort == SORT_BOOLEAN ? term_boolean(values[i])
                                                                 : term_integer(values[i])};
        if (satisfies(step->guard, choice)) {
            step_substitute(step, replace_one, &choice);
            return;
        }
    }
}

void settle_inputs(const Program *program, Step *step, Valuation *valuation) {
    for (uint32_t i = 0; i < step->read_count; i++) {
        const Variable *variable = program_variable(program, step->reads[i]);
        if (variable->kind != VARIABLE_INPUT || sort_dimensions(variable->sort) > 0) {
            continue;
        }
        Term input = program_term(program, step->reads[i]);
        if (term_mentions(step->guard, input) && !is_read_beyond_guard(step, input)) {
            settle_input(step, input, valuation_range(valuation, input));
        }
    }
}
