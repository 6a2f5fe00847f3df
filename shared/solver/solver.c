#include "shared/solver/solver.h"

#include <assert.h>

#include "shared/solver/rewriter.h"
#include "shared/solver/work.h"
#include "shared/solver/z3_bridge.h"

enum {
    RESOURCES_PER_MS = 3000,
    /* The watchdog ends a check that takes this much longer than its effort. */
    PATIENCE_FACTOR = 3,
    PATIENCE_MS = 20,
    MAX_EFFORT_MS = UINT32_MAX / RESOURCES_PER_MS,
    /* Z3's older arithmetic is quicker on small questions, and weaker on hard ones. A solver uses
     * it until it first fails to answer within this effort. */
    QUICK_EFFORT_MS = 10,
    QUICK_ARITHMETIC = 2,
    THOROUGH_ARITHMETIC = 6,
};

struct Solver {
    unsigned effort_ms;
    bool is_thorough;
    bool asks_only_z3;
    SolverManner manner;
    Rewriter *rewriter;    /* NULL until it is needed */
    GPtrArray *assertions; /* Term */
    GArray *scopes;        /* guint: how many assertions there were at each push */
    /* Z3 hears of assertions and scopes only when a question needs it. */
    Z3_solver z3_solver;
    guint sent_assertions, sent_scopes;
    guint stale_scopes; /* those that Z3 has yet to pop, with the one for the last assumptions */
    bool is_effort_sent;
    /* About the last check. */
    SolverAnswer answer;
    GPtrArray *assumed; /* Z3_ast: the literal for each assumption */
    enum { FROM_QUICK, FROM_REWRITER, FROM_Z3 } origin;
    Reasons core;
    Solution *solution;
    Z3_model model;
};

Solver *solver_new(unsigned effort_ms) {
    Solver *solver = g_new0(Solver, 1);
    solver->assertions = g_ptr_array_new();
    solver->scopes = g_array_new(FALSE, FALSE, sizeof(guint));
    solver->assumed = g_ptr_array_new();
    solver->solution = solution_new();
    solver->answer = SOLVER_UNKNOWN;
    solver_set_effort(solver, effort_ms);
    return solver;
}

static void drop_model(Solver *solver) {
    if (solver->model != NULL) {
        Z3_model_dec_ref(z3_context(), solver->model);
        solver->model = NULL;
    }
}

/* The next question starts a new Z3 solver, and tells it everything again. */
static void drop_z3_solver(Solver *solver) {
    drop_model(solver);
    if (solver->z3_solver != NULL) {
        Z3_solver_dec_ref(z3_context(), solver->z3_solver);
    }
    solver->z3_solver = NULL;
    solver->sent_assertions = solver->sent_scopes = solver->stale_scopes = 0;
    solver->is_effort_sent = false;
}

void solver_free(Solver *solver) {
    if (solver != NULL) {
        drop_z3_solver(solver);
        rewriter_free(solver->rewriter);
        g_ptr_array_unref(solver->assertions);
        g_array_unref(solver->scopes);
        g_ptr_array_unref(solver->assumed);
        solution_free(solver->solution);
        g_free(solver);
    }
}

static unsigned present_effort(const Solver *solver) {
    bool is_brief = solver->effort_ms > 0 && solver->effort_ms < QUICK_EFFORT_MS;
    return solver->is_thorough || is_brief ? solver->effort_ms : QUICK_EFFORT_MS;
}

void solver_set_effort(Solver *solver, unsigned effort_ms) {
    unsigned before = present_effort(solver);
    solver->effort_ms = MIN(effort_ms, MAX_EFFORT_MS);
    solver->is_effort_sent &= present_effort(solver) == before;
}

unsigned solver_effort(const Solver *solver) { return solver->effort_ms; }

void solver_ask_only_z3(Solver *solver) { solver->asks_only_z3 = true; }

void solver_set_manner(Solver *solver, SolverManner manner) { solver->manner = manner; }

void solver_push(Solver *solver) { g_array_append_val(solver->scopes, solver->assertions->len); }

void solver_assert(Solver *solver, Term formula) {
    assert(formula->sort == SORT_BOOLEAN);
    if (!term_is_true(formula)) {
        g_ptr_array_add(solver->assertions, (gpointer)formula);
    }
}

void solver_pop(Solver *solver) {
    assert(solver->scopes->len > 0);
    guint depth = solver->scopes->len - 1;
    guint kept = g_array_index(solver->scopes, guint, depth);
    g_array_set_size(solver->scopes, depth);
    g_ptr_array_set_size(solver->assertions, (gint)kept);
    if (solver->sent_scopes > depth) {
        solver->stale_scopes++;
        solver->sent_scopes = depth;
        solver->sent_assertions = kept;
    }
}

static void send_parameters(Solver *solver) {
    Z3_context z3 = z3_context();
    Z3_params parameters = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, parameters);
    Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "rlimit"),
                       present_effort(solver) * RESOURCES_PER_MS);
    Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "arith.solver"),
                       solver->is_thorough ? THOROUGH_ARITHMETIC : QUICK_ARITHMETIC);
    Z3_params_set_bool(z3, parameters, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, solver->z3_solver, parameters);
    Z3_params_dec_ref(z3, parameters);
    solver->is_effort_sent = true;
}

static bool has_succeeded(void) { return Z3_get_error_code(z3_context()) == Z3_OK; }

static bool send_assertions(Solver *solver, guint end) {
    for (; solver->sent_assertions < end; solver->sent_assertions++) {
        Term formula = g_ptr_array_index(solver->assertions, solver->sent_assertions);
        Z3_solver_assert(z3_context(), solver->z3_solver, z3_from_term(formula));
        if (!has_succeeded()) {
            return false;
        }
    }
    return true;
}

static bool send_push(Solver *solver) {
    Z3_solver_push(z3_context(), solver->z3_solver);
    return has_succeeded();
}

/* Brings Z3 up to date. False on an error. */
static bool send_changes(Solver *solver) {
    Z3_context z3 = z3_context();
    if (solver->z3_solver == NULL) {
        work_add(WORK_OF_Z3_SOLVER);
        solver->z3_solver = Z3_mk_simple_solver(z3);
        Z3_solver_inc_ref(z3, solver->z3_solver);
    }
    if (!solver->is_effort_sent) {
        send_parameters(solver);
    }
    if (solver->stale_scopes > 0) {
        Z3_solver_pop(z3, solver->z3_solver, solver->stale_scopes);
        solver->stale_scopes = 0;
    }
    bool is_sent = has_succeeded();
    for (; is_sent && solver->sent_scopes < solver->scopes->len; solver->sent_scopes++) {
        is_sent =
            send_assertions(solver, g_array_index(solver->scopes, guint, solver->sent_scopes)) &&
            send_push(solver);
    }
    return is_sent && send_assertions(solver, solver->assertions->len);
}

/* A Boolean of Z3's own that stands for the assumption with this index. */
static Z3_ast indicator(size_t index) {
    static GPtrArray *indicators;
    Z3_context z3 = z3_context();
    indicators = indicators != NULL ? indicators : g_ptr_array_new();
    while (indicators->len <= index) {
        Z3_ast fresh = Z3_mk_fresh_const(z3, "assumed", z3_from_sort(SORT_BOOLEAN));
        Z3_inc_ref(z3, fresh);
        g_ptr_array_add(indicators, fresh);
    }
    return g_ptr_array_index(indicators, index);
}

/* The literal to assume for a formula, or NULL on an error. All but variables get an indicator in a
 * scope of their own, so that they do not slow down later questions. */
static Z3_ast send_assumption(Solver *solver, size_t index, Term formula) {
    Z3_context z3 = z3_context();
    Z3_ast ast = z3_from_term(formula);
    if ((formula->kind == TERM_NOT ? formula->arguments[0] : formula)->kind == TERM_VARIABLE) {
        return ast;
    }
    if (solver->stale_scopes == 0 && !send_push(solver)) {
        return NULL;
    }
    solver->stale_scopes = 1;
    Z3_ast implication = Z3_mk_implies(z3, indicator(index), ast);
    Z3_inc_ref(z3, implication);
    Z3_solver_assert(z3, solver->z3_solver, implication);
    bool is_sent = has_succeeded();
    Z3_dec_ref(z3, implication);
    return is_sent ? indicator(index) : NULL;
}

static bool send_question(Solver *solver, size_t count, const Term *assumptions) {
    bool is_sent = send_changes(solver);
    for (size_t i = 0; is_sent && i < count; i++) {
        assert(assumptions[i]->sort == SORT_BOOLEAN);
        Z3_ast literal = send_assumption(solver, i, assumptions[i]);
        g_ptr_array_index(solver->assumed, i) = literal;
        is_sent = literal != NULL;
    }
    return is_sent;
}

static SolverAnswer ask(Solver *solver) {
    unsigned effort = present_effort(solver);
    z3_interrupt_after(effort == 0 ? 0 : effort * PATIENCE_FACTOR + PATIENCE_MS, solver->z3_solver);
    Z3_lbool result = Z3_solver_check_assumptions(
        z3_context(), solver->z3_solver, solver->assumed->len, (Z3_ast *)solver->assumed->pdata);
    bool is_decided = result != Z3_L_UNDEF && has_succeeded();
    z3_interrupt_after(0, NULL);
    z3_count_work(Z3_solver_get_statistics(z3_context(), solver->z3_solver));
    if (!is_decided) {
        return SOLVER_UNKNOWN;
    }
    return result == Z3_L_TRUE ? SOLVER_SAT : SOLVER_UNSAT;
}

static SolverAnswer attempt(Solver *solver, size_t count, const Term *assumptions) {
    SolverAnswer answer = send_question(solver, count, assumptions) ? ask(solver) : SOLVER_UNKNOWN;
    if (answer == SOLVER_UNKNOWN) {
        /* A Z3 solver that was stopped half way is not trusted again. */
        drop_z3_solver(solver);
    }
    return answer;
}

/* Whether that settles the answer. */
static bool ask_rewriter(Solver *solver, const QuickQuestion *question) {
    if (solver->rewriter == NULL) {
        Solver *inner = solver_new(0);
        inner->asks_only_z3 = solver->asks_only_z3;
        solver->rewriter = rewriter_new(inner);
    }
    RewriteKind kind = rewriter_check(solver->rewriter, question, solver->effort_ms,
                                      &solver->answer, &solver->core);
    return kind == REWRITE_FINAL || (kind == REWRITE_TOO_WEAK && solver->manner == SOLVER_LINEAR);
}

SolverAnswer solver_check(Solver *solver, size_t count, const Term *assumptions) {
    drop_model(solver);
    g_ptr_array_set_size(solver->assumed, (gint)count);
    QuickQuestion question = {solver->assertions->len, count,
                              (const Term *)solver->assertions->pdata, assumptions};
    solver->answer = solver->asks_only_z3 ? SOLVER_UNKNOWN
                                          : quick_check(&question, &solver->core, solver->solution);
    solver->origin = solver->answer == SOLVER_UNKNOWN ? FROM_REWRITER : FROM_QUICK;
    if (solver->origin == FROM_QUICK ||
        (solver->manner != SOLVER_DIRECT && ask_rewriter(solver, &question))) {
        return solver->answer;
    }
    solver->origin = FROM_Z3;
    solver->answer = attempt(solver, count, assumptions);
    if (solver->answer == SOLVER_UNKNOWN && !solver->is_thorough) {
        solver->is_thorough = true;
        solver->answer = attempt(solver, count, assumptions);
    }
    return solver->answer;
}

void solver_core(Solver *solver, bool *in_core) {
    assert(solver->answer == SOLVER_UNSAT);
    for (size_t i = 0; i < solver->assumed->len; i++) {
        in_core[i] = reasons_have(&solver->core, reason_of_assumption(i));
    }
    if (solver->origin != FROM_Z3) {
        return;
    }
    Z3_context z3 = z3_context();
    Z3_ast_vector core = Z3_solver_get_unsat_core(z3, solver->z3_solver);
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    if (core != NULL) {
        Z3_ast_vector_inc_ref(z3, core);
        for (unsigned i = 0; i < Z3_ast_vector_size(z3, core); i++) {
            g_hash_table_add(members, Z3_ast_vector_get(z3, core, i));
        }
        Z3_ast_vector_dec_ref(z3, core);
    }
    for (size_t i = 0; i < solver->assumed->len; i++) {
        in_core[i] =
            core == NULL || g_hash_table_remove(members, g_ptr_array_index(solver->assumed, i));
    }
}

Term solver_value(Solver *solver, Term term) {
    assert(solver->answer == SOLVER_SAT);
    if (solver->origin != FROM_Z3) {
        return solver->origin == FROM_QUICK ? solution_value(solver->solution, term)
                                            : rewriter_value(solver->rewriter, term);
    }
    Z3_context z3 = z3_context();
    if (solver->model == NULL) {
        solver->model =
            solver->z3_solver == NULL ? NULL : Z3_solver_get_model(z3, solver->z3_solver);
        if (solver->model == NULL) {
            return NULL;
        }
        Z3_model_inc_ref(z3, solver->model);
    }
    Z3_ast value = NULL;
    if (!Z3_model_eval(z3, solver->model, z3_from_term(term), true, &value)) {
        return NULL;
    }
    Z3_inc_ref(z3, value);
    Term result = z3_value_to_term(solver->model, value);
    Z3_dec_ref(z3, value);
    return result != NULL && result->variable_mask == 0 ? result : NULL;
}
