#include "portfolio/explore/path.h"

#include <time.h>

#include "shared/solver/solver.h"

enum {
    QUESTION_MS = 200,
    SOLUTION_MS = 5000,
    /* Efforts. */
    LOOK_UP = 10,
    GUESS_PER_TERM = 20,
    NANOSECONDS_PER_EFFORT = 60,
};

struct Paths {
    const Program *program;
    Solver *solver;      /* NULL until it is needed */
    GHashTable *answers; /* from a formula to whether it may hold, plus 1 */
    uint64_t effort, solver_calls;
    bool has_given_up;
};

Paths *paths_new(const Program *program) {
    Paths *paths = g_new(Paths, 1);
    *paths = (Paths){.program = program, .answers = g_hash_table_new(NULL, NULL)};
    return paths;
}

void paths_free(Paths *paths) {
    g_clear_pointer(&paths->solver, solver_free);
    g_hash_table_unref(paths->answers);
    g_free(paths);
}

bool paths_have_given_up(const Paths *paths) { return paths->has_given_up; }
uint64_t paths_effort(const Paths *paths) { return paths->effort; }
uint64_t paths_solver_calls(const Paths *paths) { return paths->solver_calls; }

Term path_slice(Term path, uint64_t mask) {
    if ((path->variable_mask & ~mask) == 0) {
        return path;
    }
    if (path->kind != TERM_AND) {
        return path->variable_mask & mask ? path : term_true();
    }
    for (uint64_t before = 0; mask != before;) {
        before = mask;
        for (uint32_t i = 0; i < path->arity; i++) {
            uint64_t own = path->arguments[i]->variable_mask;
            mask |= own & mask ? own : 0;
        }
    }
    g_autofree Term *kept = g_new(Term, path->arity);
    size_t count = 0;
    for (uint32_t i = 0; i < path->arity; i++) {
        if (path->arguments[i]->variable_mask & mask) {
            kept[count++] = path->arguments[i];
        }
    }
    return count == path->arity ? path : term_all(count, kept);
}

typedef struct {
    const Program *program;
    GPtrArray *conjuncts;
    size_t size;
} Ranges;

/* Adds the range of each cell of a symbol that `term`, read at the last `depth` of `indices` (the
 * outermost last), may turn out to be. */
static void add_cell_ranges(Ranges *ranges, Term term, Term *indices, unsigned depth) {
    for (; term->kind == TERM_STORE; term = term->arguments[0]) {
        if (depth > 1) {
            Term outermost = indices[depth - 1];
            add_cell_ranges(ranges, term->arguments[2], indices, depth - 1);
            indices[depth - 1] = outermost;
        }
    }
    if (term->kind == TERM_SELECT) {
        indices[depth] = term->arguments[1];
        add_cell_ranges(ranges, term->arguments[0], indices, depth + 1);
    } else if (term->kind == TERM_CHOICE && depth > 0) {
        add_cell_ranges(ranges, term->arguments[1], indices, depth);
        add_cell_ranges(ranges, term->arguments[2], indices, depth);
    } else if (term->kind == TERM_VARIABLE) {
        const Variable *variable = program_variable(ranges->program, term->symbol.version);
        while (depth-- > 0) {
            term = term_select(term, indices[depth]);
        }
        g_ptr_array_add(ranges->conjuncts,
                        (gpointer)term_within(term, variable->low, variable->high));
    }
}

static void add_ranges(Term term, void *context) {
    Ranges *ranges = context;
    ranges->size++;
    if (term->sort == SORT_INTEGER && (term->kind == TERM_VARIABLE || term->kind == TERM_SELECT)) {
        Term indices[UINT8_MAX / 2 + 1];
        add_cell_ranges(ranges, term, indices, 0);
    }
}

static Model *read_model(const Paths *paths, Term formula) {
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    g_autoptr(Model) model = model_new();
    term_collect_variables(formula, symbols);
    for (guint i = 0; i < symbols->len; i++) {
        Term symbol = symbols->pdata[i];
        Term value = solver_value(paths->solver, symbol);
        if (!value) {
            return NULL;
        }
        value = value_clamped(program_variable(paths->program, symbol->symbol.version), value);
        g_hash_table_insert(model, (gpointer)symbol, (gpointer)value);
    }
    return g_steal_pointer(&model);
}

static uint64_t processor_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return ((uint64_t)now.tv_sec * G_TIME_SPAN_SECOND * 1000) + (uint64_t)now.tv_nsec;
}

/* Questions differ in cost by a factor of thousands, so they are charged by the clock. */
static bool ask_solver(Paths *paths, Term formula, Model **model) {
    uint64_t start = processor_nanoseconds();
    if (!paths->solver) {
        paths->solver = solver_new(QUESTION_MS);
    }
    paths->solver_calls++;
    solver_set_effort(paths->solver, model ? SOLUTION_MS : QUESTION_MS);
    solver_push(paths->solver);
    solver_assert(paths->solver, formula);
    SolverAnswer answer = solver_check(paths->solver, 0, NULL);
    if (model && answer == SOLVER_SAT) {
        *model = read_model(paths, formula);
    }
    solver_pop(paths->solver);
    paths->effort += (processor_nanoseconds() - start) / NANOSECONDS_PER_EFFORT;
    paths->has_given_up |= answer == SOLVER_UNKNOWN;
    return answer != SOLVER_UNSAT;
}

/* Whether the formula may hold. Tries to set `*model`, unless `model` is NULL. */
static bool may_hold(Paths *paths, Term formula, Model **model) {
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    Ranges ranges = {paths->program, conjuncts, 0};
    g_ptr_array_add(conjuncts, (gpointer)formula);
    term_walk(formula, NULL, add_ranges, &ranges);
    Term in_range = term_all(conjuncts->len, (const Term *)conjuncts->pdata);
    if (term_is_false(in_range)) {
        return false;
    }
    paths->effort += GUESS_PER_TERM * ranges.size;
    g_autoptr(Model) guess = model_guess(paths->program, formula);
    if (!guess) {
        return ask_solver(paths, in_range, model);
    }
    if (model) {
        *model = g_steal_pointer(&guess);
    }
    return true;
}

bool paths_allow(Paths *paths, Term path, Term condition) {
    paths->effort += LOOK_UP + path->arity;
    Term formula = term_and(path_slice(path, condition->variable_mask), condition);
    if (term_is_constant(formula)) {
        return term_is_true(formula);
    }
    unsigned answer = GPOINTER_TO_UINT(g_hash_table_lookup(paths->answers, formula));
    if (answer == 0) {
        answer = 1U + may_hold(paths, formula, NULL);
        g_hash_table_insert(paths->answers, (gpointer)formula, GUINT_TO_POINTER(answer));
    }
    return answer > 1;
}

Model *paths_solve(Paths *paths, Term formula) {
    Model *model = NULL;
    may_hold(paths, formula, &model);
    return model;
}
