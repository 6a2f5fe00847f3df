/* A function f travels as a triple without a step, whose formulas are f >= 0. */
#include "portfolio/termination/hints.h"

#include "portfolio/invariants/formula.h"

enum { MAX_HINTS = 32 };

Hints hints_new(const Program *program, Port *port) {
    return (Hints){program, port, g_ptr_array_new(), g_ptr_array_new()};
}

void hints_clear(Hints *hints) {
    g_ptr_array_unref(hints->functions);
    g_ptr_array_unref(hints->unused);
}

static Term without_owner(Term variable, void *context G_GNUC_UNUSED) {
    Symbol symbol = variable->symbol;
    symbol.owner = THREAD_NONE;
    return term_variable(symbol, variable->sort);
}

Term term_without_owners(Term term) { return term_substitute(term, without_owner, NULL); }

bool term_is_visible_in(const Program *program, RoutineId routine, Term term) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(term, variables);
    for (guint i = 0; i < variables->len; i++) {
        Term variable = terms_at(variables, i);
        const Variable *declared = formula_declaration(program, variable);
        if (declared == NULL || variable != program_term(program, variable->symbol.variable) ||
            (declared->kind != VARIABLE_SHARED &&
             (declared->kind != VARIABLE_LOCAL || declared->routine != routine))) {
            return false;
        }
    }
    return true;
}

static bool add_if_new(Hints *hints, Term function) {
    bool is_new = hints->functions->len < MAX_HINTS && !term_is_constant(function) &&
                  !terms_have(hints->functions, function);
    if (is_new) {
        terms_append(hints->functions, function);
    }
    return is_new;
}

void hints_offer(Hints *hints, Term function) {
    function = term_without_owners(function);
    if (g_ptr_array_remove(hints->unused, (gpointer)function)) {
        hints->port->count(hints->port, "triples_adopted", 1);
    } else if (add_if_new(hints, function)) {
        Term is_positive = term_at_most(term_integer(0), function);
        hints->port->send(hints->port, &(Triple){is_positive, THREAD_MAIN, NO_ID, is_positive});
        hints->port->count(hints->port, "triples_sent", 1);
    }
}

static void receive(Hints *hints) {
    g_autoptr(GArray) triples = g_array_new(false, false, sizeof(Triple));
    hints->port->receive(hints->port, triples);
    for (guint i = 0; i < triples->len; i++) {
        Term bound = g_array_index(triples, Triple, i).before;
        Term function =
            bound->kind == TERM_AT_MOST_ZERO ? term_scale(-1, bound->arguments[0]) : NULL;
        if (function != NULL && add_if_new(hints, function)) {
            terms_append(hints->unused, function);
        }
    }
}

GPtrArray *hints_for(Hints *hints, RoutineId routine) {
    receive(hints);
    GPtrArray *visible = g_ptr_array_new();
    for (guint i = 0; i < hints->functions->len; i++) {
        if (term_is_visible_in(hints->program, routine, terms_at(hints->functions, i))) {
            terms_append(visible, terms_at(hints->functions, i));
        }
    }
    return visible;
}
