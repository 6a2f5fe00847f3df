#include "portfolio/refine/loop/counterexample.h"

Values *values_new(size_t length) {
    Values *values = g_new(Values, 1);
    values->initial = g_array_new(false, false, sizeof(Binding));
    values->inputs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < length; i++) {
        g_ptr_array_add(values->inputs, g_array_new(false, false, sizeof(Binding)));
    }
    return values;
}

void values_free(Values *values) {
    g_array_unref(values->initial);
    g_ptr_array_unref(values->inputs);
    g_free(values);
}

typedef struct {
    const Instances *instances;
    Schedule *schedule;
    ThreadName names[MAX_THREADS]; /* of the thread that is in each slot now */
    uint32_t drawn[MAX_THREADS];   /* how many fresh numbers each slot has counted off */
    GHashTable *used_names;
    LocationId locations[MAX_THREADS];
} Writer;

/* The solver keeps only the cells that are read in range; the others may hold anything. */
static Term in_range(const Variable *variable, Term value) {
    if (value->sort == SORT_INTEGER) {
        return term_integer(CLAMP(value->value, variable->low, variable->high));
    }
    if (value->kind == TERM_FILLED) {
        return term_filled(in_range(variable, value->arguments[0]));
    }
    return value->kind != TERM_STORE
               ? value
               : term_store(in_range(variable, value->arguments[0]), value->arguments[1],
                            in_range(variable, value->arguments[2]));
}

static Term bound_value(const Writer *writer, const GArray *bindings, VariableId variable) {
    for (guint i = 0; i < bindings->len; i++) {
        const Binding *binding = &g_array_index(bindings, Binding, i);
        if (binding->variable == variable) {
            return in_range(program_variable(&writer->instances->program, variable),
                            binding->value);
        }
    }
    return NULL;
}

static Term draw_fresh(Writer *writer, unsigned thread, const Step *step, uint32_t index) {
    const Instances *instances = writer->instances;
    return term_integer(instances_step_counts(instances, thread, step)
                            ? instances_first_counted(instances, thread) +
                                  (Number)writer->drawn[thread]++ * instances->count
                            : instances_fresh_constant(instances, thread, step->id, index));
}

static void bind_inputs(Writer *writer, unsigned thread, const Step *step, const GArray *inputs) {
    uint32_t fresh_count = 0;
    for (uint32_t i = 0; i < step->read_count; i++) {
        const Variable *variable = program_variable(&writer->instances->program, step->reads[i]);
        Term value = variable->kind == VARIABLE_FRESH
                         ? draw_fresh(writer, thread, step, fresh_count++)
                         : bound_value(writer, inputs, step->reads[i]);
        if (value != NULL) {
            schedule_bind_input(writer->schedule, step->reads[i], value);
        }
    }
}

static void start_child(Writer *writer, const Part *part, const GArray *inputs) {
    ThreadOrigin origin = {writer->names[part->thread], part->step, 0};
    while (!g_hash_table_add(writer->used_names, GUINT_TO_POINTER(thread_name(origin)))) {
        origin.occurrence++;
    }
    ThreadName name = writer->names[thread_set_first(part->partners)] = thread_name(origin);
    for (VariableId local = 0; local < writer->instances->first_added; local++) {
        VariableId input = writer->instances->start_value[local];
        Term value = input == 0 ? NULL : bound_value(writer, inputs, input);
        if (value != NULL) {
            schedule_bind_initial(writer->schedule, local, name, value);
        }
    }
}

/* The search keeps twins sorted, so the thread in a slot may since have been exchanged for one. */
static void bring_twins(Writer *writer, const Twins *twins, const Control *control) {
    for (ThreadSet rest = twins->all; rest;) {
        unsigned slot = thread_set_take(&rest);
        for (ThreadSet later = rest & twins->of_slot[slot];
             later && control->locations[slot] != NO_ID &&
             writer->locations[slot] != control->locations[slot];) {
            unsigned twin = thread_set_take(&later);
            if (control->locations[twin] != NO_ID) {
                ThreadName name = writer->names[slot];
                LocationId location = writer->locations[slot];
                writer->names[slot] = writer->names[twin];
                writer->locations[slot] = writer->locations[twin];
                writer->names[twin] = name;
                writer->locations[twin] = location;
            }
        }
    }
}

static void add_part(Writer *writer, const Action *action, const Part *part, const GArray *inputs) {
    const Step *step = program_step(&writer->instances->program, part->step);
    bool is_join = step->kind == STEP_JOIN;
    if (is_join && action->kind == ACTION_DEADLOCK) {
        return;
    }
    schedule_add_move(writer->schedule, writer->names[part->thread], part->step,
                      is_join ? writer->names[thread_set_first(part->partners)] : THREAD_NONE);
    bind_inputs(writer, part->thread, step, inputs);
    writer->locations[part->thread] = step->to;
    if (step->kind == STEP_CREATE) {
        writer->locations[thread_set_first(part->partners)] =
            program_routine(&writer->instances->program, step->started)->entry;
        start_child(writer, part, inputs);
    }
}

Schedule *counterexample_of(const Instances *instances, const Twins *twins, const GArray *path,
                            const Values *values) {
    g_autoptr(GHashTable) used_names = g_hash_table_new(NULL, NULL);
    Writer writer = {instances, schedule_new(), {THREAD_MAIN}, {0}, used_names, {0}};
    for (guint i = 0; i < values->initial->len; i++) {
        Binding binding = g_array_index(values->initial, Binding, i);
        if (binding.variable < instances->first_added) {
            const Variable *variable = program_variable(&instances->program, binding.variable);
            schedule_bind_initial(writer.schedule, binding.variable, binding.owner,
                                  in_range(variable, binding.value));
        }
    }
    for (guint i = 1; i < path->len; i++) {
        const Action *action = path_leg(path, i)->action;
        bring_twins(&writer, twins, path_leg(path, i)->from);
        for (uint32_t j = 0; j < action->part_count; j++) {
            add_part(&writer, action, &action->parts[j], values->inputs->pdata[i]);
        }
    }
    return writer.schedule;
}
