#include "portfolio/refine/model/instances.h"

static VariableId add_variable(Instances *instances, Variable variable) {
    g_array_append_val(instances->program.variables, variable);
    return instances->program.variables->len - 1;
}

static VariableId add_local(Instances *instances, const char *name, RoutineId routine, Sort sort) {
    return add_variable(instances, (Variable){.name = g_intern_static_string(name),
                                              .sort = sort,
                                              .kind = VARIABLE_LOCAL,
                                              .routine = routine,
                                              .low = NUMBER_MIN,
                                              .high = NUMBER_MAX});
}

static void add_any_index(Instances *instances) {
    Variable variable = {.name = g_intern_static_string("any_index"),
                         .sort = SORT_INTEGER,
                         .kind = VARIABLE_SHARED,
                         .low = NUMBER_MIN,
                         .high = NUMBER_MAX};
    instances->any_index = program_term(&instances->program, add_variable(instances, variable));
}

static void add_start_values(Instances *instances) {
    instances->start_value = g_new0(VariableId, instances->first_added);
    for (VariableId id = 0; id < instances->first_added; id++) {
        Variable variable = *program_variable(&instances->program, id);
        if (variable.kind == VARIABLE_LOCAL && variable.initial == NULL) {
            variable.kind = VARIABLE_INPUT;
            instances->start_value[id] = add_variable(instances, variable);
        }
    }
}

static void add_ids_and_counters(Instances *instances) {
    const Program *program = &instances->program;
    instances->fresh_counter = g_new(VariableId, program->routines->len);
    for (RoutineId routine = 0; routine < program->routines->len; routine++) {
        instances->fresh_counter[routine] = add_local(instances, "next_new", routine, SORT_INTEGER);
    }
    instances->first_id = g_new(VariableId, program->steps->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        instances->first_id[id] = program->variables->len;
        for (uint32_t i = 0; step->kind == STEP_CREATE && i < step->thread_id_length; i++) {
            add_local(instances, "thread_id", step->started, step->thread_id[i]->sort);
        }
    }
}

static void count_fresh_numbers(Instances *instances) {
    const Program *program = &instances->program;
    instances->first_fresh = g_new0(uint32_t, program->steps->len + 1);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        instances->first_fresh[id + 1] = instances->first_fresh[id];
        for (uint32_t i = 0; i < step->read_count; i++) {
            instances->first_fresh[id + 1] +=
                program_variable(program, step->reads[i])->kind == VARIABLE_FRESH;
        }
    }
}

static void add_children(Instances *instances, unsigned parent, const Step *step, unsigned cap) {
    unsigned depth = 0;
    for (unsigned slot = parent; slot != 0; slot = instances->slots[slot].parent) {
        depth += instances->slots[slot].origin == step->id;
    }
    bool repeats = program_location(&instances->program, step->from)->is_in_loop;
    bool recurs = repeats || instances->slots[parent].recurs;
    unsigned copies = recurs ? cap : 1;
    for (unsigned i = 0; depth < cap && i < copies && instances->count < MAX_THREADS; i++) {
        ThreadName name = thread_name((ThreadOrigin){instances->slots[parent].name, step->id, i});
        instances->slots[instances->count++] =
            (Instance){name, step->started, parent, step->id, recurs};
    }
}

/* Goes through the parent's routine breadth first, so that slots follow the order of creation. */
static void add_family(Instances *instances, unsigned parent, unsigned cap) {
    const Program *program = &instances->program;
    g_autofree bool *is_queued = g_new0(bool, program->locations->len);
    g_autofree LocationId *queue = g_new(LocationId, program->locations->len);
    queue[0] = program_routine(program, instances->slots[parent].routine)->entry;
    is_queued[queue[0]] = true;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        const Location *location = program_location(program, queue[next]);
        for (uint32_t i = 0; i < location->step_count; i++) {
            const Step *step = program_step(program, location->first_step + i);
            if (step->kind == STEP_CREATE) {
                add_children(instances, parent, step, cap);
            }
            if (!step_is_probe(step) && !is_queued[step->to]) {
                is_queued[step->to] = true;
                queue[count++] = step->to;
            }
        }
    }
}

Instances *instances_new(const Program *program, unsigned cap) {
    Instances *instances = g_new0(Instances, 1);
    instances->program = *program;
    instances->program.variables = g_array_copy(program->variables);
    instances->first_added = program->variables->len;
    instances->liveness = liveness_new(program);
    add_any_index(instances);
    add_start_values(instances);
    add_ids_and_counters(instances);
    count_fresh_numbers(instances);
    instances->slots[instances->count++] = (Instance){.name = THREAD_MAIN, .origin = NO_ID};
    for (unsigned parent = 0; parent < instances->count; parent++) {
        add_family(instances, parent, cap);
    }
    return instances;
}

void instances_free(Instances *instances) {
    g_array_unref(instances->program.variables);
    liveness_free(instances->liveness);
    g_free(instances->start_value);
    g_free(instances->first_id);
    g_free(instances->fresh_counter);
    g_free(instances->first_fresh);
    g_free(instances);
}

ThreadSet instances_children(const Instances *instances, unsigned thread, StepId step) {
    ThreadSet children = 0;
    for (unsigned slot = thread + 1; slot < instances->count; slot++) {
        if (instances->slots[slot].parent == thread && instances->slots[slot].origin == step) {
            children |= thread_set_of(slot);
        }
    }
    return children;
}

Term instances_variable(const Instances *instances, unsigned thread, VariableId variable) {
    const Variable *declared = program_variable(&instances->program, variable);
    ThreadName owner =
        declared->kind == VARIABLE_SHARED ? THREAD_NONE : instances->slots[thread].name;
    return term_variable((Symbol){variable, owner, 0}, declared->sort);
}

bool instances_step_counts(const Instances *instances, unsigned thread, const Step *step) {
    return instances->first_fresh[step->id + 1] > instances->first_fresh[step->id] &&
           (instances->slots[thread].recurs ||
            program_location(&instances->program, step->from)->is_in_loop);
}

Number instances_fresh_constant(const Instances *instances, unsigned thread, StepId step,
                                uint32_t index) {
    return FIRST_FRESH + (Number)(instances->first_fresh[step] + index) * instances->count + thread;
}

Number instances_first_counted(const Instances *instances, unsigned thread) {
    return instances_fresh_constant(instances, thread, instances->program.steps->len, 0);
}
