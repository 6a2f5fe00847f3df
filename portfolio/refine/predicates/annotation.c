#include "portfolio/refine/predicates/annotation.h"

#include "portfolio/invariants/projection.h"

/* Larger facts are not offered: they describe one path, and little else. */
enum { MAX_OFFER_SIZE = 80 };

/* For each position, the conjuncts of its guard that the obligation rests on. */
static GPtrArray *needed_guards(const Obligation *obligation) {
    const Path *path = obligation->path;
    GPtrArray *guards = term_lists_new(path->transitions->len);
    for (guint i = 0; i < path->origins->len; i++) {
        if (terms_have(obligation->reasons, terms_at(path->effect.guards, i))) {
            GuardOrigin origin = g_array_index(path->origins, GuardOrigin, i);
            terms_append(guards->pdata[origin.position], origin.conjunct);
        }
    }
    return guards;
}

/* For each position, the variables that matter after its transition. */
static GPtrArray *needed_variables(const Obligation *obligation, const GPtrArray *guards,
                                   Term any_index) {
    const Path *path = obligation->path;
    GPtrArray *needed = term_lists_new(path->transitions->len);
    term_collect_variables(obligation->after, needed->pdata[needed->len - 1]);
    for (guint i = 0; i < obligation->before->len; i++) {
        /* Projection would lose the instances of such a fact. */
        if (is_universal(terms_at(obligation->before, i), any_index)) {
            term_collect_variables(terms_at(obligation->before, i), needed->pdata[needed->len - 1]);
        }
    }
    for (size_t position = needed->len - 1; position > 0; position--) {
        const GPtrArray *after = needed->pdata[position];
        GPtrArray *before = needed->pdata[position - 1];
        term_collect_variables(terms_conjunction(guards->pdata[position]), before);
        for (guint i = 0; i < after->len; i++) {
            Term value = transition_apply(path_transition(path, position), terms_at(after, i));
            term_collect_variables(value, before);
        }
    }
    return needed;
}

static void add_results(const Program *program, const Transition *transition,
                        const GPtrArray *known, const GPtrArray *needed, GPtrArray *facts) {
    Effect effect = effect_new();
    terms_add_all(effect.guards, known);
    for (uint32_t i = 0; i < transition->update_count; i++) {
        effect_assign(&effect, transition->updates[i].variable, transition->updates[i].value);
    }
    g_autoptr(GPtrArray) results = effect_results(program, &effect, needed);
    for (guint i = 0; i < results->len; i++) {
        if (term_size(terms_at(results, i)) <= MAX_OFFER_SIZE) {
            terms_append(facts, terms_at(results, i));
        }
    }
    effect_clear(&effect);
}

Offers *offer_strongest(const Prover *prover, const Obligation *obligation) {
    g_autoptr(GPtrArray) guards = needed_guards(obligation);
    g_autoptr(GPtrArray) needed = needed_variables(obligation, guards, prover->any_index);
    Offers *offers = term_lists_new(guards->len);
    terms_add_all(offers->pdata[0], obligation->before);
    for (size_t position = 0; position + 1 < offers->len; position++) {
        GPtrArray *known = guards->pdata[position];
        terms_add_all(known, offers->pdata[position]);
        add_results(prover->program, path_transition(obligation->path, position), known,
                    needed->pdata[position], offers->pdata[position + 1]);
    }
    return offers;
}

/* One transition, seen by the backward pass. */
typedef struct {
    const Transition *transition;
    const GPtrArray *guards;
    const GPtrArray *offered;
} Stage;

static bool take_offers(Prover *prover, const Stage *stage, Term goal, GPtrArray *needed) {
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    for (guint i = 0; i < stage->offered->len; i++) {
        if (!terms_have(stage->guards, terms_at(stage->offered, i))) {
            terms_append(premises, terms_at(stage->offered, i));
        }
    }
    Term guarded = term_implies(terms_conjunction(stage->guards), goal);
    return prover_explain(prover, premises, guarded, needed);
}

/* Projection cannot say "for every cell that the input may pick"; `any_index` can. */
static Term for_all_inputs(const Prover *prover, Term formula) {
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    g_autoptr(GPtrArray) picks = g_ptr_array_new();
    terms_add_subterms(reads, formula, TERM_SELECT);
    for (guint i = 0; i < reads->len; i++) {
        terms_add_transients(picks, prover->program, terms_at(reads, i)->arguments[1]);
    }
    if (picks->len == 1 && terms_at(picks, 0)->sort == SORT_INTEGER && prover->any_index != NULL &&
        !is_universal(formula, prover->any_index)) {
        formula = formula_replace(formula, terms_at(picks, 0), prover->any_index);
    }
    return project_for_all_inputs(prover->program, formula);
}

/* Adds to `needed` what must hold before the stage for `fact` to hold after it. */
static void pull_back(Prover *prover, const Stage *stage, Term fact, GPtrArray *needed) {
    Term goal = transition_apply(stage->transition, fact);
    if (terms_have(stage->guards, goal)) {
        return;
    }
    if (terms_have(stage->offered, goal) || (goal == fact && stage->guards->len == 0)) {
        terms_add(needed, goal);
    } else if (stage->offered->len == 0 || !take_offers(prover, stage, goal, needed)) {
        Term weakest = term_implies(terms_conjunction(stage->guards), goal);
        terms_add_conjuncts(needed, for_all_inputs(prover, weakest));
    }
}

void annotate(Prover *prover, const Obligation *obligation, const Offers *offers,
              GPtrArray *predicates) {
    g_autoptr(GPtrArray) guards = needed_guards(obligation);
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    terms_append(needed, obligation->after);
    for (size_t position = guards->len - 1; position > 0; position--) {
        Stage stage = {path_transition(obligation->path, position), guards->pdata[position],
                       offers->pdata[position]};
        g_autoptr(GPtrArray) after = g_steal_pointer(&needed);
        needed = g_ptr_array_new();
        for (guint i = 0; i < after->len; i++) {
            pull_back(prover, &stage, terms_at(after, i), needed);
        }
        for (guint i = 0; i < needed->len; i++) {
            if (!term_is_constant(terms_at(needed, i))) {
                terms_add(predicates, terms_at(needed, i));
            }
        }
    }
}
