/* The greatest inductive subset, as in Houdini. */
#include "portfolio/ranking/support.h"

#include "portfolio/invariants/formula.h"

/* What each fact of the link's target asks of the state before it, where that is not plain. */
static Term doubts_about(const Link *link, const GPtrArray *before, const GPtrArray *after,
                         GPtrArray *goals) {
    for (guint i = 0; i < after->len; i++) {
        Term goal = link_apply(link, terms_at(after, i));
        terms_append(goals, terms_have(before, goal) ? term_true() : goal);
    }
    return term_not(terms_conjunction(goals));
}

/* Drops the facts that the solver's model breaks; if `premise` is given, those that it is not shown
 * to keep. Says whether there were any. */
static bool drop_facts(Inquiry *inquiry, Term premise, GPtrArray *facts, const GPtrArray *goals) {
    guint count = facts->len;
    for (guint i = count; i-- > 0;) {
        Term goal = terms_at(goals, i);
        bool is_broken = term_is_constant(goal) ? term_is_false(goal)
                         : premise != NULL      ? !inquiry_proves(inquiry, premise, goal)
                                           : solver_value(inquiry->solver, goal) == term_false();
        if (is_broken) {
            g_ptr_array_remove_index(facts, i);
        }
    }
    return facts->len < count;
}

/* Says whether it dropped any fact; if not, the link keeps them all. */
static bool weaken(Inquiry *inquiry, const Link *link, GPtrArray *facts) {
    GPtrArray *after = facts->pdata[link->to];
    Term premise = term_and(terms_conjunction(facts->pdata[link->from]), link->guard);
    if (term_is_false(premise)) {
        return false;
    }
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    Term doubt = term_and(premise, doubts_about(link, facts->pdata[link->from], after, goals));
    if (term_is_false(doubt)) {
        return false;
    }
    SolverAnswer answer = inquiry_open(inquiry, doubt);
    bool has_dropped = answer == SOLVER_SAT && drop_facts(inquiry, NULL, after, goals);
    solver_pop(inquiry->solver);
    return has_dropped || (answer != SOLVER_UNSAT && drop_facts(inquiry, premise, after, goals));
}

void support_settle(Inquiry *inquiry, GPtrArray *facts) {
    const FairSystem *system = inquiry->system;
    g_auto(Exits) exits = exits_new(system->node_count, system->links);
    g_autofree bool *is_settled = g_new0(bool, system->node_count);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t node = 0; node < system->node_count; node++) {
            if (is_settled[node]) {
                continue;
            }
            is_settled[node] = true;
            for (uint32_t i = exits.starts[node]; i < exits.starts[node + 1]; i++) {
                const Link *link = links_at(system->links, exits.order[i]);
                while (weaken(inquiry, link, facts)) {
                    is_settled[link->to] = false;
                    has_changed = true;
                }
            }
        }
    }
}
