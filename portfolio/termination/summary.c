#include "portfolio/termination/summary.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/guess.h"
#include "portfolio/termination/argument.h"
#include "shared/program/liveness.h"

enum { MAX_CLAIMS = 200, MAX_CONDITIONS = 5, MAX_BOUNDS = 9, MAX_ROUNDS = 12 };

typedef struct {
    GPtrArray *conditions; /* over the arguments; the first is true */
    GPtrArray *bounds;     /* constants */
} Vocabulary;

static void add_bound(Vocabulary *vocabulary, Number bound) {
    if (vocabulary->bounds->len < MAX_BOUNDS) {
        terms_add(vocabulary->bounds, term_integer(bound));
    }
}

static void collect_test(Term term, void *tests) {
    if (term_is_test(term)) {
        terms_add(tests, term);
    }
}

/* The tests of the callee's first steps, and the constants that the results are given. */
static void fill_vocabulary(const Recursion *recursion, const Call *call, const GPtrArray *results,
                            Vocabulary *vocabulary) {
    const Program *program = recursion->original;
    g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < call->arguments->len; i++) {
        const CallArgument *argument = &g_array_index(call->arguments, CallArgument, i);
        g_hash_table_insert(arguments, (gpointer)program_term(program, argument->parameter),
                            (gpointer)program_term(recursion->frame, argument->copy));
    }
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        term_walk(step->guard, NULL, collect_test, tests);
        for (uint32_t i = 0; i < step->assignment_count; i++) {
            if (terms_have(results, program_term(program, step->assignments[i].variable))) {
                add_bound(vocabulary, sum_constant(step->assignments[i].value));
            }
        }
    }
    for (guint i = 0; i < tests->len && vocabulary->conditions->len < MAX_CONDITIONS; i++) {
        g_autoptr(GPtrArray) variables = g_ptr_array_new();
        term_collect_variables(terms_at(tests, i), variables);
        if (variables->len == 1 && g_hash_table_contains(arguments, terms_at(variables, 0))) {
            Term condition = formula_substitute(terms_at(tests, i), arguments);
            terms_add(vocabulary->conditions, condition);
            terms_add(vocabulary->conditions, term_not(condition));
        }
    }
}

static void add_bounds_on(const Vocabulary *vocabulary, Term condition, Term quantity,
                          GPtrArray *claims) {
    for (guint i = 0; i < vocabulary->bounds->len && claims->len < MAX_CLAIMS; i++) {
        Term bound = terms_at(vocabulary->bounds, i);
        terms_add(claims, term_implies(condition, term_at_most(quantity, bound)));
        terms_add(claims, term_implies(condition, term_at_most(bound, quantity)));
    }
}

static void guess_claims(const Recursion *recursion, const Liveness *liveness, const Call *call,
                         GPtrArray *claims) {
    const Program *program = recursion->original;
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    for (guint i = 0; call->pop != NULL && i < call->modified->len; i++) {
        VariableId id = g_array_index(call->modified, VariableId, i);
        const Variable *variable = program_variable(program, id);
        if (variable->sort == SORT_INTEGER && !step_writes(call->pop, id) &&
            (variable->kind == VARIABLE_SHARED || liveness_has(liveness, call->pop->to, id))) {
            terms_append(results, program_term(program, id));
        }
    }
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    g_autoptr(GPtrArray) bounds = g_ptr_array_new();
    Vocabulary vocabulary = {conditions, bounds};
    terms_append(conditions, term_true());
    for (Number bound = -1; bound <= 1; bound++) {
        add_bound(&vocabulary, bound);
    }
    fill_vocabulary(recursion, call, results, &vocabulary);
    for (guint i = 0; i < conditions->len * results->len; i++) {
        Term condition = terms_at(conditions, i / results->len);
        Term result = terms_at(results, i % results->len);
        add_bounds_on(&vocabulary, condition, result, claims);
        for (guint j = 0; j < call->arguments->len; j++) {
            Term argument = program_term(recursion->frame,
                                         g_array_index(call->arguments, CallArgument, j).copy);
            add_bounds_on(&vocabulary, condition, term_subtract(result, argument), claims);
        }
    }
}

/* Marks the claims that can fail on the link, by making them NULL. */
static void strike_failures(Argument *argument, const Link *link, GPtrArray *claims) {
    const Program *program = argument->graph->program;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(link->guard, variables);
    Solver *solver = argument->inquiry.solver;
    for (SolverAnswer answer = inquiry_open(&argument->inquiry, link->guard); answer == SOLVER_SAT;
         answer = solver_check(solver, 0, NULL)) {
        Term another_fails = term_false();
        for (guint i = 0; i < variables->len; i++) {
            Term input = terms_at(variables, i);
            guint call = 0;
            guint claim = 0;
            if (!recursion_is_claim(program, input, &call, &claim)) {
                continue;
            }
            GPtrArray *list = claims->pdata[call];
            if (solver_value(solver, input) != term_true()) {
                list->pdata[claim] = NULL;
            } else if (list->pdata[claim] != NULL) {
                another_fails = term_or(another_fails, term_not(input));
            }
        }
        solver_assert(solver, another_fails);
    }
    solver_pop(solver);
}

/* Drops the claims that may fail if all hold of the inner calls. Says whether there were any. */
static bool drop_failures(const Recursion *recursion, GPtrArray *claims) {
    const char *reason = NULL;
    g_autoptr(Program) program = recursion_remove(recursion, claims);
    g_autoptr(Argument) argument =
        program == NULL ? NULL : argument_new(program, TRACK_FEW, &reason);
    if (argument == NULL) {
        return false;
    }
    argument_support(argument);
    for (guint i = 0; i < argument->system.links->len; i++) {
        const Link *link = links_at(argument->system.links, i);
        if (link->to == NODE_DOUBT) {
            strike_failures(argument, link, claims);
        }
    }
    bool has_dropped = false;
    for (guint call = 0; call < claims->len; call++) {
        while (g_ptr_array_remove(claims->pdata[call], NULL)) {
            has_dropped = true;
        }
    }
    return has_dropped;
}

GPtrArray *summary_claims(const Recursion *recursion) {
    GPtrArray *claims = term_lists_new(recursion->calls->len);
    Liveness *liveness = liveness_new(recursion->original);
    for (guint i = 0; i < claims->len; i++) {
        guess_claims(recursion, liveness, recursion_call(recursion, i), claims->pdata[i]);
    }
    liveness_free(liveness);
    for (unsigned round = 0; round < MAX_ROUNDS && drop_failures(recursion, claims); round++) {
    }
    return claims;
}
