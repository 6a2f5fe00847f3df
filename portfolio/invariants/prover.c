#include "portfolio/invariants/prover.h"

#include "shared/program/ranges.h"

/* How many questions may go into making one explanation smaller, and how much into each. */
enum { MAX_SHRINKING_QUESTIONS = 40, SHRINKING_EFFORT_MS = 2 };

void prover_assume_ranges(Prover *prover, Term formula) {
    solver_assert(prover->solver, program_ranges(prover->program, formula));
}

typedef struct {
    Prover *prover;
    GHashTable *seen;
} RangeWalk;

static bool is_unseen(Term term, void *context) {
    return term->variable_mask != 0 && !g_hash_table_contains(((RangeWalk *)context)->seen, term);
}

static void assume_range_once(Term term, void *context) {
    RangeWalk *walk = context;
    g_hash_table_add(walk->seen, (gpointer)term);
    solver_assert(walk->prover->solver, program_range_of(walk->prover->program, term));
}

static void assume_all_ranges(Prover *prover, size_t count, const Term *formulas) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        term_walk(formulas[i], is_unseen, assume_range_once, &(RangeWalk){prover, seen});
    }
}

static void assume(Prover *prover, Term formula) {
    prover_assume_ranges(prover, formula);
    solver_assert(prover->solver, formula);
}

SolverAnswer prover_open(Prover *prover, Term formula) {
    solver_push(prover->solver);
    assume(prover, formula);
    return solver_check(prover->solver, 0, NULL);
}

/* Whether the premises that are `active` contradict the assertions; if so, sets `in_core`. */
static bool is_refuted(Prover *prover, size_t count, const Term *premises, const bool *active,
                       bool *in_core) {
    g_autoptr(GPtrArray) assumed = g_ptr_array_new();
    for (uint32_t i = 0; i < count; i++) {
        if (active[i]) {
            terms_append(assumed, premises[i]);
        }
    }
    if (solver_check(prover->solver, assumed->len, (Term *)assumed->pdata) != SOLVER_UNSAT) {
        return false;
    }
    g_autofree bool *is_used = g_new0(bool, assumed->len + 1);
    solver_core(prover->solver, is_used);
    for (size_t i = 0, next = 0; i < count; i++) {
        in_core[i] = active[i] && is_used[next++];
    }
    return true;
}

/* Later premises stay active while an earlier one is tried, so that they can take its place. */
static void shrink_core(Prover *prover, size_t count, const Term *premises, bool *active,
                        bool *in_core) {
    unsigned questions = 0;
    unsigned effort_ms = solver_effort(prover->solver);
    solver_set_effort(prover->solver, SHRINKING_EFFORT_MS);
    for (size_t i = 0; i < count && questions < MAX_SHRINKING_QUESTIONS; i++) {
        active[i] = false;
        if (in_core[i]) {
            active[i] = !is_refuted(prover, count, premises, active, in_core);
            questions++;
        }
    }
    solver_set_effort(prover->solver, effort_ms);
}

/* A term with the reads at which universal premises are used. */
static Term question_of(const Prover *prover, const GPtrArray *premises, Term goal) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    terms_append(parts, term_not(goal));
    for (guint i = 0; i < premises->len; i++) {
        if (!is_universal(terms_at(premises, i), prover->any_index)) {
            terms_append(parts, terms_at(premises, i));
        }
    }
    return parts->len > premises->len ? goal : terms_conjunction(parts);
}

bool prover_explain(Prover *prover, const GPtrArray *premises, Term goal, GPtrArray *reasons) {
    if (term_is_true(goal)) {
        return true;
    }
    size_t count = premises->len;
    g_autofree Term *instances = g_new(Term, count + 1);
    g_autofree bool *active = g_new(bool, count + 1);
    g_autofree bool *in_core = g_new0(bool, count + 1);
    solver_push(prover->solver);
    assume(prover, term_not(goal));
    Term question = question_of(prover, premises, goal);
    for (uint32_t i = 0; i < count; i++) {
        instances[i] = fact_with_instances(terms_at(premises, i), prover->any_index, question);
        active[i] = true;
    }
    assume_all_ranges(prover, count, instances);
    bool is_implied = is_refuted(prover, count, instances, active, in_core);
    if (is_implied) {
        shrink_core(prover, count, instances, active, in_core);
    }
    solver_pop(prover->solver);
    for (size_t i = 0; i < count; i++) {
        if (in_core[i]) {
            terms_add(reasons, terms_at(premises, i));
        }
    }
    return is_implied;
}
