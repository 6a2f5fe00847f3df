#include "portfolio/refine/predicates/justification.h"

#include "portfolio/refine/predicates/annotation.h"

typedef struct {
    Prover *prover;
    const PathProgram *program;
    const GPtrArray *invariants;
    GHashTable *known;
    GPtrArray *needed;  /* by node */
    guint *facts_shown; /* by arc: how many of its target's needed facts it is known to keep */
    GPtrArray *predicates;
} Justification;

/* How unwelcome a fact is. One that fixes a value, or holds only in some cases, tends to be true of
 * this path program alone. */
static size_t cost_of(const Justification *justification, Term fact) {
    enum { NOVELTY = 1000, CASES = 100, FIXED_VALUE = 20, INEQUALITY = 4 };
    size_t cost = term_size(fact);
    if (!g_hash_table_contains(justification->known, fact)) {
        cost += NOVELTY;
    }
    if (fact->kind == TERM_IS_ZERO) {
        return cost + (fact->arguments[0]->arity <= 1 ? FIXED_VALUE : 0);
    }
    return cost + (fact->kind == TERM_OR ? CASES : INEQUALITY);
}

typedef struct {
    Term fact;
    size_t cost;
} PricedFact;

static gint by_falling_cost(gconstpointer left, gconstpointer right) {
    size_t first = ((const PricedFact *)left)->cost;
    size_t second = ((const PricedFact *)right)->cost;
    return (first < second) - (first > second);
}

/* The facts at the arc's source and its guards, the least welcome first. */
static GPtrArray *premises_of(const Justification *justification, const Arc *arc) {
    const GPtrArray *facts = justification->invariants->pdata[arc->from];
    g_autoptr(GArray) priced = g_array_new(false, false, sizeof(PricedFact));
    for (guint i = 0; i < facts->len; i++) {
        Term fact = terms_at(facts, i);
        bool is_needed = terms_have(justification->needed->pdata[arc->from], fact);
        if (!terms_have(arc->effect->guards, fact)) {
            g_array_append_vals(
                priced, &(PricedFact){fact, is_needed ? 0 : cost_of(justification, fact)}, 1);
        }
    }
    g_array_sort(priced, by_falling_cost);
    GPtrArray *premises = g_ptr_array_new();
    for (guint i = 0; i < priced->len; i++) {
        terms_append(premises, g_array_index(priced, PricedFact, i).fact);
    }
    g_ptr_array_extend(premises, arc->effect->guards, NULL, NULL);
    return premises;
}

static void carry(Justification *justification, guint index, const GPtrArray *reasons, Term fact) {
    const Arc *arc = flow_arc(&justification->program->flow, index);
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    for (guint i = 0; i < reasons->len; i++) {
        if (!terms_have(arc->effect->guards, terms_at(reasons, i))) {
            terms_append(before, terms_at(reasons, i));
        }
    }
    terms_add_all(justification->needed->pdata[arc->from], before);
    Obligation obligation = {justification->program->paths->pdata[index], before, reasons, fact};
    g_autoptr(GPtrArray) offers = offer_strongest(justification->prover, &obligation);
    annotate(justification->prover, &obligation, offers, justification->predicates);
}

static bool show_fact(Justification *justification, guint index, Term fact) {
    const Arc *arc = flow_arc(&justification->program->flow, index);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    Term goal = effect_apply(arc->effect, fact);
    if (goal == fact && terms_have(justification->invariants->pdata[arc->from], goal)) {
        terms_append(reasons, goal);
    } else if (!term_is_true(goal)) {
        g_autoptr(GPtrArray) premises = premises_of(justification, arc);
        if (!term_is_false(goal) &&
            prover_explain(justification->prover, premises, term_false(), reasons)) {
            /* The arc cannot run, so it keeps every fact. */
            fact = term_false();
        } else if (!prover_explain(justification->prover, premises, goal, reasons)) {
            return false;
        }
    }
    if (term_is_false(fact)) {
        justification->facts_shown[index] = G_MAXUINT;
    }
    carry(justification, index, reasons, fact);
    return true;
}

/* Goes backwards from the bad node until each needed fact is kept by every arc into its node. */
static bool show_all(Justification *justification) {
    const Flow *flow = &justification->program->flow;
    for (guint i = flow->arcs->len; i-- > 0;) {
        const GPtrArray *needed = justification->needed->pdata[flow_arc(flow, i)->to];
        if (justification->facts_shown[i] < needed->len) {
            if (!show_fact(justification, i, terms_at(needed, justification->facts_shown[i]++)) &&
                !flow_arc(flow, i)->is_optional) {
                return false;
            }
            i = flow->arcs->len;
        }
    }
    return true;
}

/* For a path that has `false` among its guards. */
static void refute_path(Prover *prover, const Path *path, GPtrArray *predicates) {
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    terms_append(reasons, term_false());
    Obligation obligation = {path, nothing, reasons, term_false()};
    g_autoptr(GPtrArray) offers = offer_strongest(prover, &obligation);
    annotate(prover, &obligation, offers, predicates);
}

bool justify(Prover *prover, const PathProgram *program, const GPtrArray *invariants,
             GHashTable *known, GPtrArray *predicates) {
    g_autoptr(GPtrArray) needed = term_lists_new(program->flow.node_count);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autofree guint *facts_shown = g_new0(guint, program->flow.arcs->len);
    Justification justification = {prover, program, invariants, known, needed, facts_shown, found};
    terms_append(needed->pdata[FLOW_BAD], term_false());
    if (!show_all(&justification)) {
        return false;
    }
    for (guint i = 0; i < program->blocked->len; i++) {
        refute_path(prover, program->blocked->pdata[i], found);
    }
    for (guint node = 0; node < needed->len; node++) {
        terms_add_all(predicates, needed->pdata[node]);
    }
    terms_add_all(predicates, found);
    g_ptr_array_remove(predicates, (gpointer)term_false());
    return true;
}
