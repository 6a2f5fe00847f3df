/* Random sequential C programs, compiled by the system's compiler, compute what facet's interpreter
 * and its encoding for Z3 compute. Arguments: the first seed and the number of programs. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "portfolio/strategy.h"
#include "shared/frontend/task.h"
#include "shared/run/replay.h"
#include "shared/solver/solver.h"
#include "tests/support/random_c.h"

static guint32 first_seed = 1;
static guint32 program_count = 12;

static char *output_of(const char *const *command) {
    char *output = NULL;
    int status = 0;
    assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                             NULL, &status, NULL));
    assert_int_equal(status, 0);
    return output;
}

static char *native_hash(const char *source, DataModel model) {
    g_autofree char *binary = g_strconcat(source, ".out", NULL);
    const char *bits = model == DATA_MODEL_ILP32 ? "-m32" : "-m64";
    g_free(output_of((const char *[]){"cc", "-w", bits, "-o", binary, source, NULL}));
    char *hash = output_of((const char *[]){binary, NULL});
    g_remove(binary);
    return hash;
}

/* The one thread of a program, with every arbitrary value taken as 0. */
typedef struct {
    const Program *program;
    Term *values;
    Number next_fresh;
    Solver *solver;
    unsigned questions;
} Run;

static Term zero_of(Sort sort) {
    return sort == SORT_INTEGER ? term_integer(0) : term_filled(zero_of(sort_element(sort)));
}

static Term present_value(Term variable, void *context) {
    const Run *run = context;
    VariableId id = variable->symbol.variable;
    const Variable *known = program_variable(run->program, id);
    if (known->kind == VARIABLE_FRESH) {
        return term_integer(run->next_fresh);
    }
    return run->values[id] != NULL  ? run->values[id]
           : known->initial != NULL ? known->initial
                                    : zero_of(known->sort);
}

/* Z3 is told the variables' values, and must find that the term has no other value than `value`. */
static void check_with_z3(Run *run, Term term, Term value) {
    if (term->depth < 2 || sort_dimensions(term->sort) > 0) {
        return;
    }
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(term, variables);
    solver_push(run->solver);
    for (unsigned i = 0; i < variables->len; i++) {
        solver_assert(run->solver,
                      term_equal(variables->pdata[i], present_value(variables->pdata[i], run)));
    }
    SolverAnswer answer = solver_check(run->solver, 1, (Term[]){term_not(term_equal(term, value))});
    assert_int_not_equal(answer, SOLVER_SAT);
    run->questions += answer == SOLVER_UNSAT;
    solver_pop(run->solver);
}

static Term evaluate(Run *run, Term term) {
    Term value = term_substitute(term, present_value, run);
    check_with_z3(run, term, value);
    return value;
}

static const Step *next_step(Run *run, LocationId at) {
    const Location *location = program_location(run->program, at);
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Step *step = program_step(run->program, location->first_step + i);
        if (step->kind != STEP_ACCESS &&
            term_is_true(evaluate(run, term_and(step->guard, step->defined)))) {
            return step;
        }
    }
    return NULL;
}

static void take(Run *run, const Step *step) {
    g_autofree Term *values = g_new(Term, step->assignment_count);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        values[i] = evaluate(run, step->assignments[i].value);
    }
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        run->values[step->assignments[i].variable] = values[i];
    }
    run->next_fresh++;
}

static void check_encoding(const Task *task) {
    g_autoptr(Program) program = translate_c(task, NULL);
    assert_non_null(program);
    g_autofree Term *values = g_new0(Term, program->variables->len);
    g_autoptr(Solver) solver = solver_new(50);
    solver_ask_only_z3(solver);
    Run run = {program, values, FIRST_FRESH, solver, 0};
    const Step *step = next_step(&run, program_routine(program, 0)->entry);
    for (; step != NULL && step->kind == STEP_MOVE; step = next_step(&run, step->to)) {
        take(&run, step);
    }
    assert_non_null(step);
    if (step->violated != PROPERTY_UNREACH_CALL) {
        fail_msg("line %u: %s", step->position.line, step->message);
    }
    assert_true(run.questions > 20);
}

static void ignore_count(Port *port G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                         uint64_t amount G_GNUC_UNUSED) {}
static void ignore_yield(Port *port G_GNUC_UNUSED) {}
static void refuse_bar(Port *port G_GNUC_UNUSED, const char *reason) { fail_msg("%s", reason); }

static void check_interpreter(const Task *task) {
    g_autoptr(Program) program = translate(task, NULL);
    Strategy strategy;
    assert_true(strategy_parse("engine=explore", &strategy, NULL));
    Port port = {.count = ignore_count, .yield = ignore_yield, .bar_true = refuse_bar};
    Outcome outcome = strategy.engine->search(program, &strategy, &port);
    assert_int_equal(outcome.verdict, VERDICT_FALSE);
    Replay result = replay(program, outcome.counterexample, NULL, NULL);
    assert_int_equal(result.status, REPLAY_VIOLATION);
    assert_int_equal(result.violated, PROPERTY_UNREACH_CALL);
    schedule_free(outcome.counterexample);
}

static void check_program(const char *source, DataModel model) {
    g_autofree char *hash = native_hash(source, model);
    g_autoptr(Task) task = task_new();
    task->data_model = model;
    task->properties = PROPERTIES_DEFAULT;
    g_ptr_array_add(task->files, g_strdup(source));
    g_ptr_array_add(task->compiler_flags, g_strconcat("-DEXPECTED=", hash, NULL));
    check_encoding(task);
    check_interpreter(task);
}

static void agrees_with_the_compiler(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = g_dir_make_tmp("facet-test-XXXXXX", NULL);
    g_autofree char *source = g_build_filename(folder, "random.c", NULL);
    for (guint32 seed = first_seed; seed < first_seed + program_count; seed++) {
        g_autofree char *text = random_c_program(seed);
        assert_true(g_file_set_contents(source, text, -1, NULL));
        print_message("seed %u in %s\n", seed, source);
        check_program(source, seed % 2 == 0 ? DATA_MODEL_ILP32 : DATA_MODEL_LP64);
    }
    g_remove(source);
    g_rmdir(folder);
}

int main(int count, char **arguments) {
    if (count == 3) {
        first_seed = (guint32)g_ascii_strtoull(arguments[1], NULL, 10);
        program_count = (guint32)g_ascii_strtoull(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_compiler)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
