/* The derived fields of a program: step ids, read and write sets, loops, and single routines. */
#include "shared/program/program.h"

/* A counting sort by source location, which also gives each location its run of steps. */
static void sort_steps(Program *program) {
    uint32_t count = program->steps->len;
    g_autofree Step *unsorted = g_memdup2(program->steps->data, count * sizeof(Step));
    for (LocationId id = 0; id < program->locations->len; id++) {
        Location *location = program_location(program, id);
        *location = (Location){.routine = location->routine, .kind = location->kind};
    }
    for (uint32_t i = 0; i < count; i++) {
        program_location(program, unsorted[i].from)->step_count++;
    }
    StepId next = 0;
    for (LocationId id = 0; id < program->locations->len; id++) {
        Location *location = program_location(program, id);
        location->first_step = next;
        next += location->step_count;
        location->step_count = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        Location *location = program_location(program, unsorted[i].from);
        unsorted[i].id = location->first_step + location->step_count++;
        *program_step(program, unsorted[i].id) = unsorted[i];
    }
}

static bool has_variables(Term term, void *context G_GNUC_UNUSED) {
    return term->variable_mask != 0;
}

static void note_variable(Term term, void *ids) {
    if (term->kind == TERM_VARIABLE) {
        g_array_append_val((GArray *)ids, term->symbol.variable);
    }
}

static void note_reads(Term term, void *ids) {
    if (term->arity == 0) {
        note_variable(term, ids);
    } else {
        term_walk(term, has_variables, note_variable, ids);
    }
}

static int compare_ids(const void *left, const void *right) {
    VariableId first = *(const VariableId *)left;
    VariableId second = *(const VariableId *)right;
    return (first > second) - (first < second);
}

/* Replaces a set by the distinct `ids`, sorted, and empties those. Most sets are as they were. */
static void keep_set(Program *program, GArray *ids, const VariableId **set, uint32_t *count) {
    uint32_t old_count = *count;
    if (ids->len > 1) {
        g_array_sort(ids, compare_ids);
    }
    VariableId *items = (VariableId *)(void *)ids->data;
    *count = 0;
    for (guint i = 0; i < ids->len; i++) {
        if (*count == 0 || items[*count - 1] != items[i]) {
            items[(*count)++] = items[i];
        }
    }
    size_t size = *count * sizeof(VariableId);
    if (*count != old_count || (size > 0 && memcmp(*set, items, size) != 0)) {
        *set = program_keep(program, items, size);
    }
    g_array_set_size(ids, 0);
}

static void find_reads_and_writes(Program *program) {
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(VariableId));
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        step_visit_terms(step, note_reads, ids);
        keep_set(program, ids, &step->reads, &step->read_count);
        for (uint32_t i = 0; i < step->assignment_count; i++) {
            g_array_append_val(ids, step->assignments[i].variable);
        }
        g_array_append_vals(ids, step->results, step->result_count);
        keep_set(program, ids, &step->writes, &step->write_count);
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
