/* As in Karr's analysis, but the solver supplies the points: each node's affine hull starts empty,
 * and takes in a state that a link leads to until no link leads out of it. */
#include "portfolio/invariants/affine_hull.h"
#include "portfolio/ranking/support.h"

enum { MAX_DIMENSION = 24, MAX_QUESTIONS = 5000 };

typedef struct {
    GPtrArray *variables;
    AffineHull *hull;
    Term equalities; /* of the hull */
} Span;

static Term equalities_of(const Span *span) {
    Term all = term_true();
    for (guint i = 0; i < span->variables->len; i++) {
        if (affine_hull_determines(span->hull, i)) {
            Term sum = affine_hull_equation(span->hull, i, (const Term *)span->variables->pdata);
            all = term_and(all, term_equal(sum, term_integer(0)));
        }
    }
    return all;
}

static bool add_model(Solver *solver, const Link *link, Span *span) {
    Number point[MAX_DIMENSION];
    for (guint i = 0; i < span->variables->len; i++) {
        Term value = solver_value(solver, link_apply(link, terms_at(span->variables, i)));
        if (value == NULL || !term_is_constant(value)) {
            return false;
        }
        point[i] = value->value;
    }
    return affine_hull_add(span->hull, point);
}

/* Says whether the link's target has lost an equality. */
static bool widen(Inquiry *inquiry, const Link *link, Term known, Span *spans) {
    Span *target = &spans[link->to];
    Term leaves = term_and(term_and(term_and(known, spans[link->from].equalities), link->guard),
                           term_not(link_apply(link, target->equalities)));
    if (term_is_false(leaves)) {
        return false;
    }
    SolverAnswer answer = inquiry_open(inquiry, leaves);
    if (answer != SOLVER_UNSAT) {
        bool has_point = answer == SOLVER_SAT && add_model(inquiry->solver, link, target);
        target->equalities = has_point ? equalities_of(target) : term_true();
    }
    solver_pop(inquiry->solver);
    return answer != SOLVER_UNSAT;
}

static Span span_new(GPtrArray *live) {
    for (guint i = live->len; i-- > 0;) {
        if (terms_at(live, i)->sort != SORT_INTEGER) {
            g_ptr_array_remove_index(live, i);
        }
    }
    g_ptr_array_set_size(live, (gint)MIN(live->len, MAX_DIMENSION));
    return (Span){live, affine_hull_new(live->len, 0), term_false()};
}

GPtrArray *support_equalities(Inquiry *inquiry, uint32_t start, const GPtrArray *known) {
    const FairSystem *system = inquiry->system;
    g_autoptr(GPtrArray) live = support_live_variables(system);
    g_autofree Span *spans = g_new0(Span, system->node_count);
    for (uint32_t node = 0; node < system->node_count; node++) {
        spans[node] = span_new(live->pdata[node]);
    }
    spans[start].equalities = term_true();
    uint64_t last_question = inquiry->question_count + MAX_QUESTIONS;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (guint i = 0; i < system->links->len; i++) {
            const Link *link = links_at(system->links, i);
            Term premise = terms_conjunction(known->pdata[link->from]);
            while (inquiry->question_count < last_question &&
                   widen(inquiry, link, premise, spans)) {
                has_changed = true;
            }
        }
    }
    GPtrArray *facts = term_lists_new(system->node_count);
    for (uint32_t node = 0; node < system->node_count; node++) {
        terms_add_conjuncts(facts->pdata[node], spans[node].equalities);
        affine_hull_free(spans[node].hull);
    }
    return facts;
}
