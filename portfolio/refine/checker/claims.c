/* Every triple and every pair is a claim of one form: that some predicates rule out a formula. */
#include "portfolio/invariants/instance.h"
#include "portfolio/refine/checker/audit.h"
#include "portfolio/refine/predicates/path.h"
#include "shared/program/ranges.h"
#include "shared/solver/solver.h"

enum { DIRECT_EFFORT_MS = 200, REWRITTEN_EFFORT_MS = 10000 };

typedef struct {
    const Action *action;
    const Action *sleeper; /* NULL for a triple */
    uint32_t detail;       /* a triple's predicate, or a pair's level */
} Subject;

typedef struct {
    PredicateSet given;
    json_t *listed;
    bool is_needed;
} Ground;

typedef struct {
    Subject subject; /* first, as it is the key */
    char *name;
    Term violation;
    GArray *grounds; /* Ground: each is said to rule it out */
} Claim;

char *triple_name(const Action *action, uint32_t after) {
    g_autofree char *name = action_name(action);
    return after == NO_ID ? g_strdup_printf("%s is disabled", name)
                          : g_strdup_printf("%s gives %u", name, (unsigned)after);
}

char *pair_name(const Action *step, const Action *sleeper, bool is_abstract) {
    g_autofree char *first = action_name(step);
    g_autofree char *second = action_name(sleeper);
    return g_strdup_printf("%s yields to %s%s", first, second, is_abstract ? " abstractly" : "");
}

static guint hash_subject(gconstpointer key) {
    const Subject *subject = key;
    guint other = subject->sleeper != NULL ? subject->sleeper->id + 1 : 0;
    return (subject->action->id * 8191 + other) * 1021 + subject->detail;
}

static gboolean subjects_are_equal(gconstpointer left, gconstpointer right) {
    const Subject *first = left;
    const Subject *second = right;
    return first->action == second->action && first->sleeper == second->sleeper &&
           first->detail == second->detail;
}

static void free_claim(gpointer data) {
    Claim *claim = data;
    g_free(claim->name);
    g_array_unref(claim->grounds);
    g_free(claim);
}

GHashTable *claim_table_new(void) {
    return g_hash_table_new_full(hash_subject, subjects_are_equal, free_claim, NULL);
}

bool read_predicate_set(const Audit *audit, const json_t *json, PredicateSet *set) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *member = json_array_get(json, i);
        json_int_t number = json_integer_value(member);
        if (!json_is_integer(member) || number < 0 || number >= audit->predicates->len) {
            return false;
        }
        predicate_set_add(set, (unsigned)number);
    }
    return json_is_array(json);
}

static Term triple_violation(const Audit *audit, const Transition *transition, uint32_t after) {
    Term wanted = after == NO_ID ? term_false() : audit->predicates->pdata[after];
    return term_and(transition->guard, term_not(transition_apply(transition, wanted)));
}

static Claim *claim_new(Audit *audit, Subject subject) {
    Claim *claim = g_new(Claim, 1);
    *claim = (Claim){subject, .grounds = g_array_new(false, false, sizeof(Ground))};
    if (subject.sleeper == NULL) {
        claim->name = triple_name(subject.action, subject.detail);
        claim->violation = triple_violation(audit, &subject.action->transition, subject.detail);
    } else {
        claim->name = pair_name(subject.action, subject.sleeper, subject.detail == LEVEL_ABSTRACT);
        claim->violation =
            obstacle_to_swap(audit, subject.action, subject.sleeper, (Level)subject.detail);
    }
    const json_t *listed = json_object_get(audit->listed_claims, claim->name);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        Ground ground = {.listed = json_array_get(listed, i)};
        if (read_predicate_set(audit, ground.listed, &ground.given)) {
            g_array_append_val(claim->grounds, ground);
        }
    }
    return claim;
}

static bool is_claimed(Audit *audit, const PredicateSet *known, Subject subject) {
    Claim *claim = g_hash_table_lookup(audit->claims, &subject);
    if (claim == NULL) {
        claim = claim_new(audit, subject);
        g_hash_table_add(audit->claims, claim);
    }
    if (term_is_constant(claim->violation)) {
        return term_is_false(claim->violation);
    }
    for (guint i = 0; i < claim->grounds->len; i++) {
        Ground *ground = &g_array_index(claim->grounds, Ground, i);
        if (predicate_set_is_within(&ground->given, known)) {
            ground->is_needed = true;
            return true;
        }
    }
    return false;
}

bool triple_is_claimed(Audit *audit, const PredicateSet *known, const Action *action,
                       uint32_t after) {
    return is_claimed(audit, known, (Subject){action, NULL, after});
}

bool pair_is_claimed(Audit *audit, const PredicateSet *known, const Action *step,
                     const Action *sleeper, Level level) {
    return is_claimed(audit, known, (Subject){step, sleeper, level});
}

json_t *claims_needed(const Audit *audit) {
    json_t *needed = json_object();
    g_autoptr(GList) claims = g_hash_table_get_keys(audit->claims);
    for (const GList *link = claims; link != NULL; link = link->next) {
        const Claim *claim = link->data;
        json_t *grounds = NULL;
        for (guint i = 0; i < claim->grounds->len; i++) {
            const Ground *ground = &g_array_index(claim->grounds, Ground, i);
            if (ground->is_needed) {
                grounds = grounds != NULL ? grounds : json_array();
                json_array_append(grounds, ground->listed);
            }
        }
        if (grounds != NULL) {
            json_object_set_new(needed, claim->name, grounds);
        }
    }
    return needed;
}

static void assume(const Audit *audit, Solver *solver, Term formula) {
    solver_assert(solver, program_ranges(audit->program, formula));
    solver_assert(solver, formula);
}

static SolverAnswer ask(const Audit *audit, Solver *solver, Term violation,
                        const PredicateSet *given) {
    uint16_t list[MAX_PREDICATES];
    solver_push(solver);
    assume(audit, solver, violation);
    for (unsigned i = 0, count = predicate_set_list(given, list); i < count; i++) {
        Term predicate = audit->predicates->pdata[list[i]];
        assume(audit, solver,
               fact_with_instances(predicate, audit->instances->any_index, violation));
    }
    SolverAnswer answer = solver_check(solver, 0, NULL);
    solver_pop(solver);
    return answer;
}

/* Z3 gets each question as it is. Only if it finds no answer are wraps and products rewritten. */
const char *claims_find_doubtful(const Audit *audit) {
    g_autoptr(Solver) direct = solver_new(DIRECT_EFFORT_MS);
    g_autoptr(Solver) rewriting = solver_new(REWRITTEN_EFFORT_MS);
    solver_ask_only_z3(direct);
    solver_ask_only_z3(rewriting);
    solver_set_manner(rewriting, SOLVER_REWRITING);
    g_autoptr(GList) claims = g_hash_table_get_keys(audit->claims);
    for (const GList *link = claims; link != NULL; link = link->next) {
        const Claim *claim = link->data;
        for (guint i = 0; i < claim->grounds->len; i++) {
            const Ground *ground = &g_array_index(claim->grounds, Ground, i);
            SolverAnswer answer = ground->is_needed
                                      ? ask(audit, direct, claim->violation, &ground->given)
                                      : SOLVER_UNSAT;
            if (answer == SOLVER_UNKNOWN) {
                answer = ask(audit, rewriting, claim->violation, &ground->given);
            }
            if (answer != SOLVER_UNSAT) {
                return g_intern_string(claim->name);
            }
        }
    }
    return NULL;
}
