#include "portfolio/refine/model/transition.h"

#include "shared/program/queries.h"

/* One thread's reading of one step. */
typedef struct {
    const Instances *instances;
    unsigned thread;
    const Step *step;
} Reader;

static Term counter_of(const Instances *instances, unsigned thread) {
    RoutineId routine = instances->slots[thread].routine;
    return instances_variable(instances, thread, instances->fresh_counter[routine]);
}

static Term counter_after(const Instances *instances, unsigned thread, uint32_t drawn) {
    return term_add(counter_of(instances, thread), term_integer((Number)drawn * instances->count));
}

static Term fresh_value(const Instances *instances, unsigned thread, const Step *step,
                        VariableId fresh) {
    uint32_t index = 0;
    for (uint32_t i = 0; step->reads[i] != fresh; i++) {
        index += program_variable(&instances->program, step->reads[i])->kind == VARIABLE_FRESH;
    }
    return instances_step_counts(instances, thread, step)
               ? counter_after(instances, thread, index)
               : term_integer(instances_fresh_constant(instances, thread, step->id, index));
}

static Term read_variable(Term variable, void *context) {
    const Reader *reader = context;
    VariableId id = variable->symbol.variable;
    return program_variable(&reader->instances->program, id)->kind == VARIABLE_FRESH
               ? fresh_value(reader->instances, reader->thread, reader->step, id)
               : instances_variable(reader->instances, reader->thread, id);
}

static Term read_term(Reader reader, Term term) {
    return term_substitute(term, read_variable, &reader);
}

static Reader reader_of(const Instances *instances, const Part *part) {
    return (Reader){instances, part->thread, program_step(&instances->program, part->step)};
}

static Term input_range(const Instances *instances, unsigned thread, VariableId id) {
    const Variable *variable = program_variable(&instances->program, id);
    if (variable->sort != SORT_INTEGER ||
        (variable->kind != VARIABLE_INPUT && variable->kind != VARIABLE_GUESS)) {
        return term_true();
    }
    return term_within(instances_variable(instances, thread, id), variable->low, variable->high);
}

static Term guard_of(Reader reader) {
    Term guard = read_term(reader, term_and(reader.step->guard, reader.step->defined));
    for (uint32_t i = 0; i < reader.step->read_count; i++) {
        guard =
            term_and(guard, input_range(reader.instances, reader.thread, reader.step->reads[i]));
    }
    return guard;
}

/* A component of the id of the thread in `slot`: a constant, or the local that keeps it. */
static Term id_of(const Instances *instances, unsigned slot, uint32_t index) {
    const Instance *instance = &instances->slots[slot];
    Reader parent = reader_of(instances, &(Part){instance->parent, instance->origin, 0});
    Term id = read_term(parent, parent.step->thread_id[index]);
    return term_is_constant(id)
               ? id
               : instances_variable(instances, slot, instances->first_id[instance->origin] + index);
}

Term transition_join_guard(const Instances *instances, unsigned thread, const Step *join,
                           unsigned joined) {
    const Program *program = &instances->program;
    const Instance *instance = &instances->slots[joined];
    if (instance->origin == NO_ID ||
        program_step(program, instance->origin)->thread_id_length != join->thread_id_length ||
        !join_takes_results(program, join, program_routine(program, instance->routine))) {
        return term_false();
    }
    Term guard = term_true();
    for (uint32_t i = 0; i < join->thread_id_length; i++) {
        Term wanted = read_term((Reader){instances, thread, join}, join->thread_id[i]);
        Term id = id_of(instances, joined, i);
        guard = term_and(guard, wanted->sort == id->sort ? term_equal(wanted, id) : term_false());
    }
    return guard;
}

/* A transition under construction. */
typedef struct {
    const Instances *instances;
    Term guard;
    GArray *updates;
} Draft;

static void assign(Draft *draft, unsigned thread, VariableId variable, Term value) {
    Update update = {instances_variable(draft->instances, thread, variable), value};
    g_array_append_val(draft->updates, update);
}

/* The argument for a local, or NULL if it is no parameter. */
static Term argument_for(Reader parent, VariableId local) {
    const Routine *routine = program_routine(&parent.instances->program, parent.step->started);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        if (routine->parameters[i] == local) {
            return read_term(parent, parent.step->arguments[i]);
        }
    }
    return NULL;
}

/* Every live local is assigned, since the slot may still hold the values of an earlier thread. */
static void start_child(Draft *draft, Reader parent, unsigned child) {
    const Instances *instances = draft->instances;
    LocationId entry = program_routine(&instances->program, parent.step->started)->entry;
    uint32_t count = 0;
    const VariableId *live = liveness_at(instances->liveness, entry, &count);
    for (uint32_t i = 0; i < count; i++) {
        Term value = argument_for(parent, live[i]);
        value = value != NULL ? value : program_variable(&instances->program, live[i])->initial;
        if (value == NULL) {
            VariableId input = instances->start_value[live[i]];
            value = instances_variable(instances, child, input);
            draft->guard = term_and(draft->guard, input_range(instances, child, input));
        }
        assign(draft, child, live[i], value);
    }
    for (uint32_t i = 0; i < parent.step->thread_id_length; i++) {
        Term id = id_of(instances, child, i);
        if (!term_is_constant(id)) {
            assign(draft, child, id->symbol.variable, read_term(parent, parent.step->thread_id[i]));
        }
    }
}

static void join_child(Draft *draft, Reader reader, unsigned child) {
    const Instances *instances = draft->instances;
    const Routine *routine = program_routine(&instances->program, instances->slots[child].routine);
    draft->guard =
        term_and(draft->guard, transition_join_guard(instances, reader.thread, reader.step, child));
    for (uint32_t i = 0; i < reader.step->result_count; i++) {
        assign(draft, reader.thread, reader.step->results[i],
               instances_variable(instances, child, routine->results[i]));
    }
}

static void draft_move(Draft *draft, const Part *part) {
    const Instances *instances = draft->instances;
    Reader reader = reader_of(instances, part);
    const Step *step = reader.step;
    draft->guard = guard_of(reader);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        const Assignment *assignment = &step->assignments[i];
        assign(draft, part->thread, assignment->variable, read_term(reader, assignment->value));
    }
    if (instances_step_counts(instances, part->thread, step)) {
        uint32_t drawn = instances->first_fresh[step->id + 1] - instances->first_fresh[step->id];
        assign(draft, part->thread, counter_of(instances, part->thread)->symbol.variable,
               counter_after(instances, part->thread, drawn));
    }
    if (step->kind == STEP_CREATE) {
        start_child(draft, reader, thread_set_first(part->partners));
    } else if (step->kind == STEP_JOIN) {
        join_child(draft, reader, thread_set_first(part->partners));
    }
}

static bool ever_counts(const Instances *instances, unsigned thread) {
    const Program *program = &instances->program;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (program_location(program, step->from)->routine == instances->slots[thread].routine &&
            instances_step_counts(instances, thread, step)) {
            return true;
        }
    }
    return false;
}

static void draft_start(Draft *draft) {
    const Instances *instances = draft->instances;
    LocationId entry = program_routine(&instances->program, 0)->entry;
    for (VariableId id = 0; id < instances->first_added; id++) {
        const Variable *variable = program_variable(&instances->program, id);
        if (variable->initial != NULL &&
            (variable->kind == VARIABLE_SHARED || liveness_has(instances->liveness, entry, id))) {
            assign(draft, 0, id, variable->initial);
        }
    }
    for (unsigned thread = 0; thread < instances->count; thread++) {
        if (ever_counts(instances, thread)) {
            assign(draft, thread, counter_of(instances, thread)->symbol.variable,
                   term_integer(instances_first_counted(instances, thread)));
        }
    }
}

static Access access_of(Reader reader) {
    Access access = reader.step->access;
    access.object = read_term(reader, access.object);
    access.offset = read_term(reader, access.offset);
    access.size = read_term(reader, access.size);
    return access;
}

/* That a probe is on, or that a join matches none of its partners. */
static Term alarm_part(const Instances *instances, const Part *part) {
    Reader reader = reader_of(instances, part);
    if (reader.step->kind != STEP_JOIN) {
        return guard_of(reader);
    }
    Term waits = term_true();
    for (ThreadSet rest = part->partners; rest;) {
        Term matches =
            transition_join_guard(instances, part->thread, reader.step, thread_set_take(&rest));
        waits = term_and(waits, term_not(matches));
    }
    return waits;
}

static void draft_alarm(Draft *draft, const Action *action) {
    for (uint32_t i = 0; i < action->part_count; i++) {
        draft->guard = term_and(draft->guard, alarm_part(draft->instances, &action->parts[i]));
    }
    if (action->kind == ACTION_RACE) {
        Access first = access_of(reader_of(draft->instances, &action->parts[0]));
        Access second = access_of(reader_of(draft->instances, &action->parts[1]));
        draft->guard = term_and(draft->guard, access_conflict(&first, &second));
    }
}

Transition transition_of(const Instances *instances, const Action *action) {
    Draft draft = {instances, term_true(), g_array_new(false, false, sizeof(Update))};
    switch (action->kind) {
    case ACTION_START: draft_start(&draft); break;
    case ACTION_MOVE: draft_move(&draft, action->parts); break;
    default: draft_alarm(&draft, action);
    }
    Transition transition = {.thread = instances->slots[action_thread(action)].name,
                             .step = action->parts[0].step,
                             .guard = draft.guard,
                             .update_count = draft.updates->len};
    transition.updates = (const Update *)(void *)g_array_free(draft.updates, false);
    return transition;
}
