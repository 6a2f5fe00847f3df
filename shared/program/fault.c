/* What makes a program well formed. Nothing here trusts an id or a term to be in order. */
#include "shared/program/program.h"

typedef struct {
    const Program *program;
    RoutineId routine;    /* whose locals may be read */
    RoutineId *checked;   /* by term id: 1 + the routine for which the term has been checked */
    StepId *assigned_by;  /* by variable: 1 + the last step that assigns it */
    uint32_t *step_count; /* by location */
    const char *fault;
} Checker;

static bool require(Checker *checker, bool condition, const char *fault) {
    if (!condition && checker->fault == NULL) {
        checker->fault = fault;
    }
    return checker->fault == NULL;
}

static bool is_visible(const Checker *checker, VariableId id) {
    if (id >= checker->program->variables->len) {
        return false;
    }
    const Variable *variable = program_variable(checker->program, id);
    return variable->kind != VARIABLE_LOCAL || variable->routine == checker->routine;
}

static bool is_unchecked(Term term, void *context) {
    const Checker *checker = context;
    return term->variable_mask != 0 && checker->checked[term->id] != checker->routine + 1;
}

static void check_subterm(Term term, void *context) {
    Checker *checker = context;
    checker->checked[term->id] = checker->routine + 1;
    if (term->kind == TERM_VARIABLE &&
        require(checker, is_visible(checker, term->symbol.variable),
                "it reads a variable that its routine does not have")) {
        require(checker,
                term->sort == program_variable(checker->program, term->symbol.variable)->sort &&
                    term->symbol.owner == THREAD_NONE && term->symbol.version == 0,
                "it reads a variable with a wrong sort, an owner or a version");
    }
}

static void check_term(Checker *checker, Term term, Sort sort) {
    if (require(checker, term != NULL && term->sort == sort,
                "a term is missing or has the wrong sort")) {
        term_walk(term, is_unchecked, check_subterm, checker);
    }
}

static void check_variable(Checker *checker, uint32_t id) {
    const Variable *variable = program_variable(checker->program, id);
    require(checker, variable->low <= variable->high || sort_leaf(variable->sort) == SORT_BOOLEAN,
            "its range is empty");
    require(checker,
            variable->kind != VARIABLE_LOCAL || variable->routine < checker->program->routines->len,
            "its routine does not exist");
    require(checker,
            variable->initial == NULL || (variable->initial->sort == variable->sort &&
                                          variable->initial->variable_mask == 0),
            "its initial value has variables or the wrong sort");
    require(checker, variable->kind != VARIABLE_FRESH || variable->sort == SORT_INTEGER,
            "it is fresh but no integer");
    require(checker,
            variable->role == ROLE_NONE || variable->object != OBJECT_INDEXED ||
                sort_dimensions(variable->sort) > 0,
            "it is indexed by object but no array");
}

static void check_location(Checker *checker, uint32_t id) {
    require(checker,
            program_location(checker->program, id)->routine < checker->program->routines->len,
            "its routine does not exist");
}

static bool is_own_location(const Checker *checker, LocationId id) {
    return id < checker->program->locations->len &&
           program_location(checker->program, id)->routine == checker->routine;
}

static void check_locals(Checker *checker, const VariableId *locals, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        require(checker,
                is_visible(checker, locals[i]) &&
                    program_variable(checker->program, locals[i])->kind == VARIABLE_LOCAL,
                "a parameter or result is not one of its locals");
    }
}

static void check_routine(Checker *checker, uint32_t id) {
    const Routine *routine = program_routine(checker->program, id);
    checker->routine = id;
    require(checker, is_own_location(checker, routine->entry), "its entry is not its own");
    check_locals(checker, routine->parameters, routine->parameter_count);
    check_locals(checker, routine->results, routine->result_count);
}

static bool check_target(Checker *checker, StepId step, VariableId target) {
    if (!require(checker,
                 is_visible(checker, target) &&
                     !variable_is_input(program_variable(checker->program, target)),
                 "it assigns an input, or a variable that its routine does not have")) {
        return false;
    }
    require(checker, checker->assigned_by[target] != step + 1, "it assigns a variable twice");
    checker->assigned_by[target] = step + 1;
    return checker->fault == NULL;
}

static void check_create(Checker *checker, const Step *step) {
    const Program *program = checker->program;
    if (!require(checker, step->started < program->routines->len, "it starts no routine")) {
        return;
    }
    const Routine *started = program_routine(program, step->started);
    if (require(checker, step->argument_count == started->parameter_count,
                "it passes the wrong number of arguments")) {
        for (uint32_t i = 0; i < step->argument_count; i++) {
            check_term(checker, step->arguments[i],
                       program_variable(program, started->parameters[i])->sort);
        }
    }
}

static void check_by_kind(Checker *checker, const Step *step) {
    require(checker, step->kind == STEP_CREATE || step->argument_count == 0,
            "it has arguments but creates no thread");
    require(checker, step->kind == STEP_JOIN || step->result_count == 0,
            "it has results but joins no thread");
    if (step->kind == STEP_CREATE) {
        check_create(checker, step);
    } else if (step->kind == STEP_JOIN) {
        require(checker, term_is_true(step->guard) && step->assignment_count == 0,
                "it is a join with a guard or assignments");
        require(checker, checker->step_count[step->from] == 1,
                "it is a join, but not the only step from its location");
    } else if (step->kind == STEP_ACCESS) {
        check_term(checker, step->access.object, SORT_INTEGER);
        check_term(checker, step->access.offset, SORT_INTEGER);
        check_term(checker, step->access.size, SORT_INTEGER);
    }
}

static void check_step(Checker *checker, uint32_t id) {
    const Program *program = checker->program;
    const Step *step = program_step(program, id);
    if (!require(checker, step->from < program->locations->len, "it leaves no location")) {
        return;
    }
    checker->routine = program_location(program, step->from)->routine;
    require(checker, step_is_probe(step) || is_own_location(checker, step->to),
            "it does not lead to a location of its routine");
    check_term(checker, step->guard, SORT_BOOLEAN);
    check_term(checker, step->defined, SORT_BOOLEAN);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        const Assignment *assignment = &step->assignments[i];
        if (check_target(checker, id, assignment->variable)) {
            check_term(checker, assignment->value,
                       program_variable(program, assignment->variable)->sort);
        }
    }
    for (uint32_t i = 0; i < step->result_count; i++) {
        check_target(checker, id, step->results[i]);
    }
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        Term part = step->thread_id[i];
        check_term(checker, part, part != NULL ? sort_leaf(part->sort) : SORT_INTEGER);
    }
    check_by_kind(checker, step);
}

static void check_atom(Checker *checker, uint32_t id) {
    checker->routine = checker->program->routines->len; /* which has no locals */
    check_term(checker, checker->program->temporal.atoms[id], SORT_BOOLEAN);
}

/* Checks each of the `count` parts, unless there is a fault already, and says where one is. */
static void check_each(Checker *checker, const char *part, uint32_t count,
                       void (*check)(Checker *checker, uint32_t id)) {
    for (uint32_t id = 0; id < count && checker->fault == NULL; id++) {
        check(checker, id);
        if (checker->fault != NULL) {
            g_autofree char *fault = g_strdup_printf("%s %u: %s", part, id, checker->fault);
            checker->fault = g_intern_string(fault);
        }
    }
}

const char *program_fault(const Program *program) {
    g_autofree RoutineId *checked = g_new0(RoutineId, term_count());
    g_autofree StepId *assigned_by = g_new0(StepId, program->variables->len);
    g_autofree uint32_t *step_count = g_new0(uint32_t, program->locations->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->from < program->locations->len) {
            step_count[program_step(program, id)->from]++;
        }
    }
    Checker checker = {program, 0, checked, assigned_by, step_count, NULL};
    require(&checker, program->routines->len > 0, "there is no routine");
    check_each(&checker, "variable", program->variables->len, check_variable);
    check_each(&checker, "location", program->locations->len, check_location);
    check_each(&checker, "routine", program->routines->len, check_routine);
    check_each(&checker, "step", program->steps->len, check_step);
    check_each(&checker, "atom", program->temporal.atom_count, check_atom);
    return checker.fault;
}
