/* What happens at most once in a run can have a name of its own: a constant for a fresh number, and
 * a routine for a thread. And what only such a thread uses is its own. */
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"

enum { MAX_NAMES = 10000, MAX_CLONES = 16, MAX_CLONED_STEPS = 2048 };

static bool is_taken_once(const Program *program, const Step *step) {
    const Location *from = program_location(program, step->from);
    return program_routine(program, from->routine)->is_single &&
           (step_is_probe(step)
                ? !from->is_in_loop
                : from->component != program_location(program, step->to)->component);
}

typedef struct {
    const Program *program;
    Number last_name;
    GHashTable *names; /* of the draws at one location */
} Namer;

static Term name_of(Term variable, void *context) {
    Namer *namer = context;
    if (program_variable(namer->program, variable->symbol.variable)->kind != VARIABLE_FRESH) {
        return NULL;
    }
    if (!g_hash_table_contains(namer->names, variable)) {
        g_hash_table_insert(namer->names, (void *)variable,
                            (void *)term_integer(--namer->last_name));
    }
    return g_hash_table_lookup(namer->names, variable);
}

/* The steps that leave one location and its loop exclude each other, so they share their names. Its
 * probes are on before any of these is drawn. */
static void name_draws_at(Namer *namer, LocationId at) {
    const Program *program = namer->program;
    g_hash_table_remove_all(namer->names);
    for (Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (step_reads_kind(program, step, VARIABLE_FRESH) && is_taken_once(program, step)) {
            step_substitute(step, name_of, namer);
        }
    }
    for (Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (step_is_probe(step) && g_hash_table_size(namer->names) > 0) {
            step_substitute(step, name_of, namer);
        }
    }
}

bool name_single_draws(Program *program, Number *last_name) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    Namer namer = {program, *last_name, names};
    for (LocationId id = 0;
         id < program->locations->len && namer.last_name > FIRST_FRESH - MAX_NAMES; id++) {
        name_draws_at(&namer, id);
    }
    if (namer.last_name == *last_name) {
        return false;
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        Variable *variable = program_variable(program, id);
        if (!variable_is_input(variable) && variable->low >= *last_name &&
            variable->high >= FIRST_FRESH && variable->low <= FIRST_FRESH) {
            variable->low = namer.last_name;
        }
    }
    *last_name = namer.last_name;
    program_reseal(program);
    return true;
}

typedef struct {
    Program *program;
    RoutineId clone;
    VariableId *variables; /* by variable: 1 + its twin in the clone, or 0 */
} Cloner;

static VariableId twin_of(Cloner *cloner, VariableId id) {
    if (!is_local(cloner->program, id)) {
        return id;
    }
    if (cloner->variables[id] == 0) {
        Variable twin = *program_variable(cloner->program, id);
        twin.routine = cloner->clone;
        cloner->variables[id] = 1 + program_add_variable(cloner->program, &twin);
    }
    return cloner->variables[id] - 1;
}

static void replace_by_twins(Cloner *cloner, const VariableId *ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ((VariableId *)ids)[i] = twin_of(cloner, ids[i]);
    }
}

static Term twin_term(Term variable, void *context) {
    Cloner *cloner = context;
    return program_term(cloner->program, twin_of(cloner, variable->symbol.variable));
}

static void clone_step(Cloner *cloner, Step original, const LocationId *locations) {
    Program *program = cloner->program;
    original.from = locations[original.from];
    original.to = step_is_probe(&original) ? NO_ID : locations[original.to];
    program_add_step(program, &original);
    Step *step = program_step(program, program->steps->len - 1);
    step_substitute(step, twin_term, cloner);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        replace_by_twins(cloner, &step->assignments[i].variable, 1);
    }
    replace_by_twins(cloner, step->results, step->result_count);
}

static RoutineId clone_routine(Program *program, RoutineId original) {
    uint32_t variable_count = program->variables->len;
    uint32_t location_count = program->locations->len;
    g_autofree VariableId *variables = g_new0(VariableId, variable_count);
    g_autofree LocationId *locations = g_new0(LocationId, location_count);
    Routine model = *program_routine(program, original);
    Cloner cloner = {program, program_add_routine(program, &model), variables};
    for (VariableId id = 0; id < variable_count; id++) {
        const Variable *variable = program_variable(program, id);
        if (variable->role != ROLE_NONE && variable->routine == original) {
            twin_of(&cloner, id);
        }
    }
    for (LocationId id = 0; id < location_count; id++) {
        Location location = *program_location(program, id);
        if (location.routine == original) {
            locations[id] = program_add_location(program, cloner.clone, location.kind);
        }
    }
    for (StepId id = 0, count = program->steps->len; id < count; id++) {
        const Step *step = program_step(program, id);
        if (program_location(program, step->from)->routine == original) {
            clone_step(&cloner, *step, locations);
        }
    }
    Routine *clone = program_routine(program, cloner.clone);
    clone->entry = locations[model.entry];
    replace_by_twins(&cloner, clone->parameters, clone->parameter_count);
    replace_by_twins(&cloner, clone->results, clone->result_count);
    return cloner.clone;
}

typedef struct {
    StepId creates[MAX_CLONES];
    uint32_t create_count;
    uint32_t step_count;
    bool is_barred, has_gain;
} Census;

static bool differ_in_a_constant(const Step *first, const Step *second) {
    bool differ = false;
    for (uint32_t i = 0; i < first->argument_count; i++) {
        differ |= first->arguments[i] != second->arguments[i] &&
                  term_is_constant(first->arguments[i]) && term_is_constant(second->arguments[i]);
    }
    return differ;
}

/* Threads that start alike keep their routine, since engines can use their symmetry. */
static void take_census(const Program *program, Census *routines) {
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        Census *own = &routines[program_location(program, step->from)->routine];
        own->step_count++;
        own->is_barred |= step->call != 0;
        if (step->kind != STEP_CREATE) {
            continue;
        }
        Census *started = &routines[step->started];
        started->is_barred |= !is_taken_once(program, step) || started->create_count >= MAX_CLONES;
        if (!started->is_barred) {
            started->creates[started->create_count++] = id;
            started->has_gain |=
                differ_in_a_constant(step, program_step(program, started->creates[0]));
        }
    }
}

bool clone_routines(Program *program) {
    uint32_t count = program->routines->len;
    g_autofree Census *routines = g_new0(Census, count);
    take_census(program, routines);
    for (RoutineId id = 1; id < count; id++) {
        const Census *census = &routines[id];
        bool is_cloned = census->has_gain && !census->is_barred &&
                         census->step_count * census->create_count <= MAX_CLONED_STEPS;
        for (uint32_t i = 1; is_cloned && i < census->create_count; i++) {
            RoutineId clone = clone_routine(program, id);
            program_step(program, census->creates[i])->started = clone;
        }
    }
    if (program->routines->len > count) {
        program_reseal(program);
    }
    return program->routines->len > count;
}

static void add_user(RoutineId *users, const VariableId *ids, uint32_t count, RoutineId routine) {
    for (uint32_t i = 0; i < count; i++) {
        RoutineId *user = &users[ids[i]];
        *user = *user == 0 || *user == routine + 1 ? routine + 1 : NO_ID;
    }
}

void localise_variables(Program *program) {
    /* By variable: 1 + the only routine that uses it, or NO_ID if there are several. */
    g_autofree RoutineId *users = g_new0(RoutineId, program->variables->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        RoutineId routine = program_location(program, step->from)->routine;
        add_user(users, step->reads, step->read_count, routine);
        add_user(users, step->writes, step->write_count, routine);
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        Variable *variable = program_variable(program, id);
        if (variable->kind == VARIABLE_SHARED && variable->role == ROLE_NONE && users[id] != 0 &&
            users[id] != NO_ID && program_routine(program, users[id] - 1)->is_single) {
            variable->kind = VARIABLE_LOCAL;
            variable->routine = users[id] - 1;
        }
    }
}
