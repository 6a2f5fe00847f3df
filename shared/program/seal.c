/* The derived fields of a program: step ids, read and write sets, loops, and single routines. */
#include "shared/program/program.h"
#include "shared/program/queries.h"

/* Moves each step to the place that its id names. */
static void permute_steps(Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        while (step->id != id) {
            Step displaced = *program_step(program, step->id);
            *program_step(program, step->id) = *step;
            *step = displaced;
        }
    }
}

/* A counting sort by source location, which also gives each location its run of steps. */
static void sort_steps(Program *program) {
    for (LocationId id = 0; id < program->locations->len; id++) {
        Location *location = program_location(program, id);
        *location = (Location){.routine = location->routine, .kind = location->kind};
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        program_location(program, program_step(program, id)->from)->step_count++;
    }
    StepId next = 0;
    for (LocationId id = 0; id < program->locations->len; id++) {
        Location *location = program_location(program, id);
        location->first_step = next;
        next += location->step_count;
        location->step_count = 0;
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        Location *location = program_location(program, step->from);
        step->id = location->first_step + location->step_count++;
    }
    permute_steps(program);
}

/* The variables that one step reads, or writes, while they are gathered. */
typedef struct {
    VariableId *members;
    uint32_t count;
    bool *is_member; /* by variable */
} VariableSet;

static void add_member(VariableSet *set, VariableId id) {
    if (!set->is_member[id]) {
        set->is_member[id] = true;
        set->members[set->count++] = id;
    }
}

static void note_reads(Term term, void *set) {
    for (const Term *variable = term_variables(term); *variable != NULL; variable++) {
        add_member(set, (*variable)->symbol.variable);
    }
}

/* Replaces a sorted list by the members of `set`, and empties that. Most lists are as they were. */
static void keep_set(Program *program, VariableSet *set, const VariableId **list, uint32_t *count) {
    bool is_same = *count == set->count;
    for (uint32_t i = 0; is_same && i < set->count; i++) {
        is_same = set->is_member[(*list)[i]];
    }
    if (!is_same) {
        qsort(set->members, set->count, sizeof(VariableId), compare_ids);
        *list = program_keep(program, set->members, set->count * sizeof(VariableId));
        *count = set->count;
    }
    while (set->count > 0) {
        set->is_member[set->members[--set->count]] = false;
    }
}

static void find_reads_and_writes(Program *program) {
    g_autofree VariableId *members = g_new(VariableId, program->variables->len + 1);
    g_autofree bool *is_member = g_new0(bool, program->variables->len);
    VariableSet set = {members, 0, is_member};
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        step_visit_terms(step, note_reads, &set);
        keep_set(program, &set, &step->reads, &step->read_count);
        for (uint32_t i = 0; i < step->assignment_count; i++) {
            add_member(&set, step->assignments[i].variable);
        }
        for (uint32_t i = 0; i < step->result_count; i++) {
            add_member(&set, step->results[i]);
        }
        keep_set(program, &set, &step->writes, &step->write_count);
    }
}

/* Tarjan's search for strongly connected components, without recursion. */
typedef struct {
    uint32_t order;  /* of discovery, from 1 */
    uint32_t lowest; /* the least order that it reaches among the open locations */
    uint32_t steps_followed;
    uint32_t component; /* 0 while it is open */
    LocationId parent;
    LocationId below; /* on the stack of open locations */
    bool is_on_path;
} Visit;

typedef struct {
    Program *program;
    Visit *visits;
    uint32_t discovered;
    LocationId last_open;
} LoopSearch;

static void discover(LoopSearch *search, LocationId id, LocationId parent) {
    search->discovered++;
    search->visits[id] = (Visit){.order = search->discovered,
                                 .lowest = search->discovered,
                                 .parent = parent,
                                 .below = search->last_open,
                                 .is_on_path = true};
    search->last_open = id;
}

static void finish(LoopSearch *search, LocationId id) {
    Visit *visit = &search->visits[id];
    visit->is_on_path = false;
    while (visit->lowest == visit->order && visit->component == 0) {
        Visit *member = &search->visits[search->last_open];
        member->component = visit->order;
        search->last_open = member->below;
    }
    if (visit->parent != NO_ID) {
        Visit *parent = &search->visits[visit->parent];
        parent->lowest = MIN(parent->lowest, visit->lowest);
    }
}

/* Returns the location from which the search goes on. */
static LocationId follow(LoopSearch *search, LocationId from, LocationId to) {
    const Visit *target = &search->visits[to];
    if (target->order == 0) {
        discover(search, to, from);
        return to;
    }
    if (target->component == 0) {
        search->visits[from].lowest = MIN(search->visits[from].lowest, target->order);
    }
    program_location(search->program, to)->is_loop_head |= target->is_on_path;
    return from;
}

static void search_from(LoopSearch *search, LocationId root) {
    if (search->visits[root].order != 0) {
        return;
    }
    discover(search, root, NO_ID);
    for (LocationId at = root; at != NO_ID;) {
        const Location *location = program_location(search->program, at);
        Visit *visit = &search->visits[at];
        if (visit->steps_followed == location->step_count) {
            finish(search, at);
            at = visit->parent;
            continue;
        }
        const Step *step =
            program_step(search->program, location->first_step + visit->steps_followed++);
        if (!step_is_probe(step)) {
            at = follow(search, at, step->to);
        }
    }
}

static bool is_on_cycle(const Visit *visits, const Step *step) {
    return !step_is_probe(step) && visits[step->from].component == visits[step->to].component;
}

static Visit *find_loops(Program *program) {
    LoopSearch search = {program, g_new0(Visit, program->locations->len), 0, NO_ID};
    for (RoutineId id = 0; id < program->routines->len; id++) {
        search_from(&search, program_routine(program, id)->entry);
    }
    for (LocationId id = 0; id < program->locations->len; id++) {
        search_from(&search, id);
        program_location(program, id)->component = search.visits[id].component;
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        program_location(program, step->from)->is_in_loop |= is_on_cycle(search.visits, step);
    }
    return search.visits;
}

/* A routine is single if just one step starts it, which lies on no cycle of a single routine. The
 * start of the program counts as such a step for routine 0. */
static void find_single_routines(Program *program, const Visit *visits) {
    uint32_t count = program->routines->len;
    g_autofree uint32_t *starts = g_new0(uint32_t, count);
    g_autofree RoutineId *starter = g_new0(RoutineId, count);
    starts[0] = 1;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_CREATE) {
            starts[step->started] += is_on_cycle(visits, step) ? 2 : 1;
            starter[step->started] = program_location(program, step->from)->routine;
        }
    }
    for (RoutineId id = 0; id < count; id++) {
        program_routine(program, id)->is_single = starts[id] <= 1;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (RoutineId id = 1; id < count; id++) {
            Routine *routine = program_routine(program, id);
            if (routine->is_single && starts[id] == 1 &&
                !program_routine(program, starter[id])->is_single) {
                routine->is_single = false;
                has_changed = true;
            }
        }
    }
}

void program_seal(Program *program) {
    const char *fault = program_fault(program);
    if (fault != NULL) {
        g_error("malformed program: %s", fault);
    }
    program_reseal(program);
}

void program_reseal(Program *program) {
    sort_steps(program);
    find_reads_and_writes(program);
    g_autofree Visit *visits = find_loops(program);
    find_single_routines(program, visits);
}
