#include "portfolio/horn/weaken.h"

#include "portfolio/invariants/conjecture.h"

enum { QUESTION_EFFORT_MS = 300 };

typedef struct {
    const HornSystem *system;
    Prover prover;
    Sample *sample;
    GPtrArray *conjectures; /* by relation */
    Term *meanings;
    uint64_t clock;
    uint64_t *weakened_at; /* by relation */
    uint64_t *checked_at;  /* by clause */
} Weakener;

static bool admit_model(Weakener *weakener, const Application *conclusion) {
    const GPtrArray *parameters = weakener->system->parameters->pdata[conclusion->relation];
    sample_reset(weakener->sample);
    for (guint i = 0; i < parameters->len; i++) {
        Term value = solver_value(weakener->prover.solver, terms_at(conclusion->arguments, i));
        if (value == NULL) {
            return false;
        }
        sample_set(weakener->sample, terms_at(parameters, i), value);
    }
    return conjecture_admit(weakener->conjectures->pdata[conclusion->relation], weakener->sample);
}

/* What the conclusion asks that the body does not say in the same words. */
static Term open_goal(const Weakener *weakener, const Application *conclusion, Term body) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < term_conjunct_count(body); i++) {
        g_hash_table_add(known, (gpointer)term_conjunct(body, i));
    }
    Term goal = horn_apply(weakener->system, conclusion, weakener->meanings[conclusion->relation]);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (uint32_t i = 0; i < term_conjunct_count(goal); i++) {
        if (!g_hash_table_contains(known, term_conjunct(goal, i))) {
            terms_append(open, term_conjunct(goal, i));
        }
    }
    return terms_conjunction(open);
}

/* Weakens the conclusion until the present premises imply it; false if that cannot be done. */
static bool satisfy_clause(Weakener *weakener, const Clause *clause) {
    uint32_t relation = clause->conclusion.relation;
    Term body = horn_body(weakener->system, clause, weakener->meanings);
    for (;;) {
        Term question = term_and(body, term_not(open_goal(weakener, &clause->conclusion, body)));
        if (term_is_false(question)) {
            return true;
        }
        SolverAnswer answer = prover_open(&weakener->prover, question);
        bool is_weakened = answer == SOLVER_SAT && relation != RELATION_BAD &&
                           admit_model(weakener, &clause->conclusion);
        solver_pop(weakener->prover.solver);
        if (!is_weakened) {
            return answer == SOLVER_UNSAT;
        }
        weakener->meanings[relation] =
            terms_conjunction(conjecture_facts(weakener->conjectures->pdata[relation]));
        weakener->weakened_at[relation] = ++weakener->clock;
    }
}

static bool is_stale(const Weakener *weakener, guint index) {
    const GArray *premises = horn_clause(weakener->system, index)->premises;
    bool has_changed = weakener->checked_at[index] == 0;
    for (guint i = 0; i < premises->len; i++) {
        has_changed |= weakener->weakened_at[g_array_index(premises, Application, i).relation] >
                       weakener->checked_at[index];
    }
    return has_changed;
}

static bool satisfy_clauses(Weakener *weakener) {
    for (uint64_t before = 0; before != weakener->clock;) {
        before = weakener->clock;
        for (guint i = 0; i < weakener->system->clauses->len; i++) {
            if (is_stale(weakener, i)) {
                weakener->checked_at[i] = weakener->clock;
                if (!satisfy_clause(weakener, horn_clause(weakener->system, i))) {
                    return false;
                }
            }
        }
    }
    return true;
}

bool horn_solve_by_weakening(const HornSystem *system, const GArray *vocabularies, Term *meanings) {
    g_autoptr(GPtrArray) conjectures =
        g_ptr_array_new_with_free_func((GDestroyNotify)conjecture_free);
    for (guint i = 0; i < vocabularies->len; i++) {
        g_ptr_array_add(conjectures, conjecture_new(&g_array_index(vocabularies, Vocabulary, i)));
        meanings[i] = term_false();
    }
    g_autoptr(Solver) solver = solver_new(QUESTION_EFFORT_MS);
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    g_autoptr(Sample) sample = sample_new(system->program, random);
    g_autofree uint64_t *weakened_at = g_new0(uint64_t, vocabularies->len);
    g_autofree uint64_t *checked_at = g_new0(uint64_t, system->clauses->len);
    Weakener weakener = {system,      {.program = system->program, .solver = solver},
                         sample,      conjectures,
                         meanings,    .clock = 1,
                         weakened_at, checked_at};
    return satisfy_clauses(&weakener);
}
