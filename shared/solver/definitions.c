#include "shared/solver/definitions.h"

#include "shared/term/summands.h"

enum { MAX_DEFINITIONS = 64, MAX_PREMISES = 600 };

static Premise *premise_at(const GArray *premises, guint index) {
    return &g_array_index(premises, Premise, index);
}

/* Whether the formula is a premise; if so, adds what it rests on to `reasons`. */
static bool is_given(const GArray *premises, Term formula, Reasons *reasons) {
    for (guint i = 0; i < premises->len; i++) {
        if (premise_at(premises, i)->formula == formula) {
            reasons_unite(reasons, &premise_at(premises, i)->reasons);
            return true;
        }
    }
    return false;
}

/* The sum that the premise makes 0, perhaps together with the opposite bound; or NULL. */
static Term zero_sum(const GArray *premises, Term formula, Reasons *reasons) {
    bool is_zero =
        formula->kind == TERM_IS_ZERO ||
        (formula->kind == TERM_AT_MOST_ZERO &&
         is_given(premises, term_at_most(term_integer(0), formula->arguments[0]), reasons));
    return is_zero ? formula->arguments[0] : NULL;
}

/* With a `wrap`, the sum is 0 only modulo its period. That still fixes a variable in its range. */
static bool solve(const GArray *premises, Term sum, Term wrap, Definition *found,
                  Reasons *reasons) {
    for (uint32_t i = 0; i < (sum->kind == TERM_SUM ? sum->arity : 1); i++) {
        Term variable = sum->kind == TERM_SUM ? sum->arguments[i] : sum;
        Term value = variable->kind == TERM_VARIABLE ? sum_solve(sum, variable) : NULL;
        Reasons range = *reasons;
        if (value != NULL &&
            (wrap == NULL ||
             (is_given(premises, term_at_most(term_integer(wrap->low), variable), &range) &&
              is_given(premises, term_at_most(variable, term_integer(wrap->high)), &range)))) {
            *found = (Definition){
                variable, wrap == NULL ? value : term_wrap(value, wrap->width, wrap->is_signed)};
            *reasons = range;
            return true;
        }
    }
    return false;
}

/* Congruences come last, since a variable that one defines no longer cancels in sums. */
static bool find_definition(const GArray *premises, Definition *found, Reasons *reasons) {
    for (guint i = 0; i < premises->len * 2; i++) {
        const Premise *premise = premise_at(premises, i % premises->len);
        *reasons = premise->reasons;
        Term sum = zero_sum(premises, premise->formula, reasons);
        bool is_congruence = sum != NULL && sum->kind == TERM_WRAP;
        if (sum != NULL && is_congruence == (i >= premises->len) &&
            solve(premises, is_congruence ? sum->arguments[0] : sum, is_congruence ? sum : NULL,
                  found, reasons)) {
            return true;
        }
    }
    return false;
}

static Term defined_value(Term variable, void *context) {
    const Definition *definition = context;
    return variable == definition->variable ? definition->value : NULL;
}

static Term substitute(Term term, const Definition *definition) {
    return term_substitute_within(term, definition->variable->variable_mask, defined_value,
                                  (void *)definition);
}

static void split_conjunctions(GArray *premises) {
    for (guint i = 0; i < premises->len; i++) {
        Premise whole = *premise_at(premises, i);
        for (uint32_t j = 0; whole.formula->kind == TERM_AND && j < whole.formula->arity; j++) {
            g_array_append_vals(premises, &(Premise){whole.formula->arguments[j], whole.reasons},
                                1);
        }
        if (whole.formula->kind == TERM_AND || term_is_true(whole.formula)) {
            g_array_remove_index_fast(premises, i--);
        }
    }
}

void definitions_eliminate(GArray *premises, GArray *definitions) {
    Definition definition;
    Reasons reasons;
    split_conjunctions(premises);
    while (definitions->len < MAX_DEFINITIONS && premises->len < MAX_PREMISES &&
           !is_given(premises, term_false(), &(Reasons){0}) &&
           find_definition(premises, &definition, &reasons)) {
        g_array_append_val(definitions, definition);
        for (guint i = 0; i < premises->len; i++) {
            Premise *premise = premise_at(premises, i);
            Term rewritten = substitute(premise->formula, &definition);
            if (rewritten != premise->formula) {
                premise->formula = rewritten;
                reasons_unite(&premise->reasons, &reasons);
            }
        }
        split_conjunctions(premises);
    }
}

Term definitions_apply(const GArray *definitions, Term term) {
    for (guint i = 0; i < definitions->len; i++) {
        term = substitute(term, &g_array_index(definitions, Definition, i));
    }
    return term;
}
