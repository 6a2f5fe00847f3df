/* On random traces, every source's predicates refute an infeasible trace, a feasible one gets
 * values that run it, and a projection follows from what was projected. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "portfolio/invariants/projection.h"
#include "portfolio/refine/predicates/path.h"
#include "shared/solver/solver.h"
#include "tests/support/flows.h"

enum { SCALARS = 3, MAX_LENGTH = 7, TRACES = 60, PROJECTIONS = 300 };

static Program *program;
static Term scalars[SCALARS], array, input;
static GRand *generator;
static Solver *solver;

static int set_up(void **state G_GNUC_UNUSED) {
    program = program_new(PROPERTY_UNREACH_CALL);
    for (int i = 0; i < SCALARS; i++) {
        scalars[i] = test_variable(program, (const char *[]){"x", "y", "z"}[i], SORT_INTEGER);
    }
    array = test_variable(program, "array", sort_array_of(SORT_INTEGER));
    input = test_ranged(program, "input", VARIABLE_INPUT, NUMBER_MIN, NUMBER_MAX);
    generator = g_rand_new_with_seed(7);
    solver = solver_new(0);
    return 0;
}

static int tear_down(void **state G_GNUC_UNUSED) {
    solver_free(solver);
    g_rand_free(generator);
    program_free(program);
    return 0;
}

static int pick(int count) { return g_rand_int_range(generator, 0, count); }

static bool implies(Term premise, Term conclusion) {
    return solver_check(solver, 2, (Term[]){premise, term_not(conclusion)}) == SOLVER_UNSAT;
}

static Term random_integer(void) {
    Term scalar = scalars[pick(SCALARS)];
    Term constant = term_integer(pick(4) - 1);
    switch (pick(8)) {
    case 0: return constant;
    case 1: return term_select(array, scalar);
    case 2: return term_add(scalar, scalars[pick(SCALARS)]);
    case 3: return term_choice(term_less(scalar, constant), scalars[pick(SCALARS)], constant);
    default: return term_add(scalar, constant);
    }
}

static Term random_condition(void) {
    Term left = random_integer();
    Term right = random_integer();
    switch (pick(5)) {
    case 0: return term_equal(left, right);
    case 1: return term_not(term_equal(left, right));
    default: return term_less(left, right);
    }
}

typedef struct {
    Update updates[MAX_LENGTH];
    Transition transitions[MAX_LENGTH];
    const Transition *pointers[MAX_LENGTH];
    uint32_t control[MAX_LENGTH];
    Trace trace;
} RandomTrace;

static Update random_update(void) {
    Term scalar = scalars[pick(SCALARS)];
    switch (pick(8)) {
    case 0: return (Update){array, term_store(array, scalar, random_integer())};
    case 1: return (Update){scalar, input};
    default: return (Update){scalar, random_integer()};
    }
}

/* Control states recur at random, which rolls the trace up into loops. */
static void fill_trace(RandomTrace *random) {
    size_t length = 3 + (size_t)pick(MAX_LENGTH - 2);
    for (uint32_t i = 0; i < length; i++) {
        random->updates[i] = random_update();
        Term guard = term_and(random_condition(), pick(2) ? random_condition() : term_true());
        random->transitions[i] = (Transition){THREAD_MAIN, i, guard, &random->updates[i], 1};
        random->pointers[i] = &random->transitions[i];
        random->control[i] = i > 1 && pick(3) == 0 ? i - 1 : i;
    }
    random->trace = (Trace){program, random->pointers, length, random->control};
}

/* Follows the trace as the search does, knowing at each point the predicates that must hold. */
static bool is_refuted_by(const Trace *trace, const GPtrArray *predicates) {
    Term known = term_true();
    for (size_t i = 0; i < trace->length; i++) {
        Term premise = term_and(known, trace->transitions[i]->guard);
        if (implies(premise, term_false())) {
            return true;
        }
        known = term_true();
        for (guint j = 0; j < predicates->len; j++) {
            if (implies(premise,
                        transition_apply(trace->transitions[i], terms_at(predicates, j)))) {
                known = term_and(known, terms_at(predicates, j));
            }
        }
    }
    return false;
}

static void bind(GHashTable *values, const GArray *bindings, uint32_t version) {
    for (guint i = 0; i < bindings->len; i++) {
        Binding binding = g_array_index(bindings, Binding, i);
        Term variable =
            term_variable((Symbol){binding.variable, binding.owner, version}, binding.value->sort);
        g_hash_table_insert(values, (gpointer)variable, (gpointer)binding.value);
    }
}

/* If the trace is feasible, checks that the values found make it run. */
static TraceStatus check(PredicateSource *source, const Trace *trace) {
    GArray *bindings[MAX_LENGTH + 1];
    for (size_t i = 0; i <= MAX_LENGTH; i++) {
        bindings[i] = g_array_new(false, false, sizeof(Binding));
    }
    TraceStatus status = trace_check(source, trace, bindings[0], bindings + 1);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i <= MAX_LENGTH; i++) {
        bind(values, bindings[i], i);
        g_array_unref(bindings[i]);
    }
    g_autoptr(Path) path = path_new(program, trace->length, trace->transitions);
    Term runs = formula_substitute(terms_conjunction(path->effect.guards), values);
    assert_true(implies(term_true(), status == TRACE_FEASIBLE ? runs : term_not(runs)));
    return status;
}

static void no_edges(void *context G_GNUC_UNUSED, uint32_t state G_GNUC_UNUSED,
                     GArray *edges G_GNUC_UNUSED) {}

static void predicates_refute_their_trace(void **state G_GNUC_UNUSED) {
    Transition start = {.guard = term_true()};
    ReductionView view = {.program = program, .start = &start, .edges = no_edges};
    Port port = {0};
    g_autoptr(Ledger) ledger = ledger_new(&port, &(Strategy){0});
    for (unsigned value = 0; value < predicates_axis.value_count; value++) {
        PredicateSource *source = predicate_source_new((Choice){.value = value}, &view, ledger, 1);
        unsigned refuted = 0;
        for (int round = 0; round < TRACES; round++) {
            RandomTrace random;
            fill_trace(&random);
            if (check(source, &random.trace) == TRACE_INFEASIBLE) {
                g_autoptr(GPtrArray) predicates = g_ptr_array_new();
                predicates_for_trace(source, &random.trace, 0, predicates);
                assert_false(term_mentions(terms_conjunction(predicates), input));
                assert_true(is_refuted_by(&random.trace, predicates));
                refuted++;
            }
        }
        assert_in_range(refuted, TRACES / 5, TRACES - 1);
        predicate_source_free(source);
    }
}

static void projections_are_implied(void **state G_GNUC_UNUSED) {
    Term later = test_variable(program, "later", array->sort);
    unsigned informative = 0;
    for (int round = 0; round < PROJECTIONS; round++) {
        g_autoptr(GPtrArray) facts = g_ptr_array_new();
        terms_add_conjuncts(facts, random_condition());
        terms_add_conjuncts(facts, random_condition());
        terms_add_conjuncts(facts, term_or(random_condition(), random_condition()));
        if (pick(2)) {
            terms_add(facts, term_equal(later, term_store(array, scalars[1], random_integer())));
        }
        Term whole = terms_conjunction(facts);
        g_autoptr(GPtrArray) variables = g_ptr_array_new();
        terms_append(variables, pick(2) ? scalars[0] : array);
        project_out(program, facts, variables);
        Term projected = terms_conjunction(facts);
        assert_false(term_mentions(projected, terms_at(variables, 0)));
        assert_true(implies(whole, projected));
        informative += !term_is_true(projected);
    }
    assert_true(informative > PROJECTIONS / 2);
}

static void bounds_are_combined(void **state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) facts = g_ptr_array_new();
    terms_append(facts, term_less(scalars[1], scalars[0]));
    terms_append(facts, term_at_most(scalars[0], scalars[2]));
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    terms_append(variables, scalars[0]);
    project_out(program, facts, variables);
    assert_ptr_equal(terms_conjunction(facts), term_less(scalars[1], scalars[2]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predicates_refute_their_trace),
        cmocka_unit_test(projections_are_implied),
        cmocka_unit_test(bounds_are_combined),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
