/* A loop whose counter starts as a constant, and stays one, is copied once for each value. That
 * pays if it makes threads, objects or array cells known by constants. A run through the copies is
 * a run through the loop, step for step. */
#include "shared/program/arrivals.h"
#include "shared/program/queries.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"

enum {
    MAX_THREAD_ROUNDS = 128,
    MAX_ARRAY_ROUNDS = 64,
    MAX_SHORT_ROUNDS = 2, /* of a loop that is unrolled whatever it does */
    MAX_SHORT_STEPS = 128,
    MAX_COPIED_STEPS = 1024, /* of one loop */
    MAX_ADDED_STEPS = 4096,  /* of all */
    MAX_LOOK_BACK = 256,
    MAX_COUNTERS_TRIED = 16,
};

typedef struct {
    GArray *entries, *tests; /* StepId; NULL if there is none */
    bool has_routine_entry;
} Loop;

typedef struct {
    LocationId location;
    Term value;
} Copy;

typedef struct {
    Program *program;
    Loop *loops;          /* by component */
    StepId *only_arrival; /* by location */
    /* The attempt in hand. */
    Term counter;
    GArray *copies;      /* Copy */
    GHashTable *indexes; /* of the copies, plus 1, by location and value */
    GHashTable *values;
    uint32_t step_count;
    bool handles_threads, handles_cells;
} Unroller;

static uint32_t component_of(const Program *program, LocationId id) {
    return program_location(program, id)->component;
}

static bool stays_in_loop(const Program *program, const Step *step) {
    return !step_is_probe(step) &&
           component_of(program, step->from) == component_of(program, step->to);
}

static void add_to_list(GArray **list, StepId id) {
    *list = *list != NULL ? *list : g_array_new(FALSE, FALSE, sizeof(StepId));
    g_array_append_val(*list, id);
}

static void survey(Unroller *unroller) {
    const Program *program = unroller->program;
    for (RoutineId id = 0; id < program->routines->len; id++) {
        LocationId entry = program_routine(program, id)->entry;
        unroller->loops[component_of(program, entry)].has_routine_entry = true;
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step_is_probe(step)) {
            continue;
        }
        if (!stays_in_loop(program, step) && program_location(program, step->to)->is_in_loop) {
            add_to_list(&unroller->loops[component_of(program, step->to)].entries, id);
        }
        if (stays_in_loop(program, step) && !term_is_true(step->guard)) {
            add_to_list(&unroller->loops[component_of(program, step->from)].tests, id);
        }
    }
}

static bool writes_counter(const Unroller *unroller, const Step *step) {
    return step_writes(step, unroller->counter->symbol.variable);
}

/* What the counter was last assigned, at or before this step; NULL if that is not plain. */
static Term value_after(const Unroller *unroller, StepId id) {
    for (unsigned i = 0; i < MAX_LOOK_BACK; i++) {
        const Step *step = program_step(unroller->program, id);
        if (writes_counter(unroller, step)) {
            return step_value_for(step, unroller->counter->symbol.variable);
        }
        id = unroller->only_arrival[step->from];
        if (id == NO_ID) {
            break;
        }
    }
    return NULL;
}

/* The index of the copy, which is added if it is new. */
static uint32_t copy_for(Unroller *unroller, LocationId location, Term value) {
    void *key = GSIZE_TO_POINTER((uint64_t)location << 32U | value->id);
    uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(unroller->indexes, key));
    if (found == 0) {
        g_array_append_vals(unroller->copies, &(Copy){location, value}, 1);
        found = unroller->copies->len;
        g_hash_table_insert(unroller->indexes, key, GUINT_TO_POINTER(found));
        g_hash_table_add(unroller->values, (void *)value);
        unroller->step_count += program_location(unroller->program, location)->step_count;
    }
    return found - 1;
}

static Term given(Replacement binding, Term term) {
    return term == NULL ? NULL : term_substitute(term, replace_one, &binding);
}

static Term next_value(const Unroller *unroller, const Step *step, Replacement binding) {
    return writes_counter(unroller, step)
               ? given(binding, step_value_for(step, binding.variable->symbol.variable))
               : binding.value;
}

static void notice_index(Term term, void *context) {
    Unroller *unroller = context;
    unroller->handles_cells |= (term->kind == TERM_SELECT || term->kind == TERM_STORE) &&
                               term_mentions(term->arguments[1], unroller->counter);
}

static void notice_indexes(Term term, void *unroller) {
    term_walk(term, NULL, notice_index, unroller);
}

static bool reach(Unroller *unroller, LocationId location, Term value) {
    if (value == NULL || !term_is_constant(value)) {
        return false;
    }
    copy_for(unroller, location, value);
    return unroller->step_count <= MAX_COPIED_STEPS &&
           g_hash_table_size(unroller->values) <= MAX_THREAD_ROUNDS + 1;
}

static bool follow_copy(Unroller *unroller, Copy copy) {
    const Program *program = unroller->program;
    Replacement binding = {unroller->counter, copy.value};
    for (const Step *step = steps_begin(program, copy.location);
         step < steps_end(program, copy.location); step++) {
        if (!stays_in_loop(program, step) || term_is_false(given(binding, step->guard))) {
            continue;
        }
        if (step->call != 0 || !reach(unroller, step->to, next_value(unroller, step, binding))) {
            return false;
        }
        unroller->handles_threads |= step->kind != STEP_MOVE;
        if (!unroller->handles_cells && g_hash_table_size(unroller->values) <= 2) {
            step_visit_terms(step, notice_indexes, unroller);
        }
    }
    return true;
}

/* Finds the copies, and says whether they are worth making. */
static bool plan(Unroller *unroller, const Loop *loop, VariableId counter) {
    const Program *program = unroller->program;
    unroller->counter = program_term(program, counter);
    unroller->step_count = 0;
    unroller->handles_threads = unroller->handles_cells = false;
    g_array_set_size(unroller->copies, 0);
    g_hash_table_remove_all(unroller->indexes);
    g_hash_table_remove_all(unroller->values);
    bool is_bounded = true;
    for (guint i = 0; is_bounded && i < loop->entries->len; i++) {
        StepId id = g_array_index(loop->entries, StepId, i);
        is_bounded = reach(unroller, program_step(program, id)->to, value_after(unroller, id));
    }
    guint start_count = g_hash_table_size(unroller->values);
    for (guint i = 0; is_bounded && i < unroller->copies->len; i++) {
        is_bounded = follow_copy(unroller, g_array_index(unroller->copies, Copy, i));
    }
    guint rounds = g_hash_table_size(unroller->values) - start_count;
    bool is_short = rounds <= MAX_SHORT_ROUNDS && unroller->step_count <= MAX_SHORT_STEPS;
    return is_bounded && rounds > 0 &&
           (unroller->handles_threads || is_short ||
            (unroller->handles_cells && rounds <= MAX_ARRAY_ROUNDS));
}

static void copy_steps(Unroller *unroller, guint index, LocationId first) {
    Program *program = unroller->program;
    Copy copy = g_array_index(unroller->copies, Copy, index);
    Replacement binding = {unroller->counter, copy.value};
    for (uint32_t i = 0; i < program_location(program, copy.location)->step_count; i++) {
        Step step = steps_begin(program, copy.location)[i];
        if (term_is_false(given(binding, step.guard))) {
            continue;
        }
        if (stays_in_loop(program, &step)) {
            step.to = first + copy_for(unroller, step.to, next_value(unroller, &step, binding));
        }
        step.from = first + index;
        program_add_step(program, &step);
        step_substitute(program_step(program, program->steps->len - 1), replace_one, &binding);
    }
}

static void carry_out(Unroller *unroller, const Loop *loop) {
    Program *program = unroller->program;
    LocationId first = program->locations->len;
    for (guint i = 0; i < unroller->copies->len; i++) {
        Location old =
            *program_location(program, g_array_index(unroller->copies, Copy, i).location);
        program_add_location(program, old.routine, old.kind);
    }
    for (guint i = 0; i < unroller->copies->len; i++) {
        copy_steps(unroller, i, first);
    }
    for (guint i = 0; i < loop->entries->len; i++) {
        StepId id = g_array_index(loop->entries, StepId, i);
        Step *entry = program_step(program, id);
        entry->to = first + copy_for(unroller, entry->to, value_after(unroller, id));
    }
}

/* The counter is a local that some test in the loop reads. */
static void try_loop(Unroller *unroller, const Loop *loop) {
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < loop->tests->len && g_hash_table_size(tried) < MAX_COUNTERS_TRIED; i++) {
        const Step *test = program_step(unroller->program, g_array_index(loop->tests, StepId, i));
        for (uint32_t j = 0; j < test->read_count; j++) {
            VariableId id = test->reads[j];
            if (is_local(unroller->program, id) &&
                term_mentions(test->guard, program_term(unroller->program, id)) &&
                g_hash_table_add(tried, GUINT_TO_POINTER(id)) && plan(unroller, loop, id)) {
                carry_out(unroller, loop);
                return;
            }
        }
    }
}

bool unroll_loops(Program *program) {
    uint32_t location_count = program->locations->len;
    uint32_t step_count = program->steps->len;
    g_autofree Loop *loops = g_new0(Loop, location_count + 1);
    g_autofree StepId *only_arrival = only_arrivals(program);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    Unroller unroller = {program,         loops, only_arrival, .copies = copies, .indexes = indexes,
                         .values = values};
    survey(&unroller);
    /* Later loops go first, so that the copies of earlier ones lead into their copies. */
    g_auto(Order) order = order_of(program);
    for (uint32_t i = order.count; i-- > 0;) {
        Loop *loop = &loops[component_of(program, order.locations[i])];
        if (loop->entries != NULL && loop->tests != NULL && !loop->has_routine_entry &&
            program->steps->len < step_count + MAX_ADDED_STEPS) {
            try_loop(&unroller, loop);
        }
        g_clear_pointer(&loop->entries, g_array_unref);
        g_clear_pointer(&loop->tests, g_array_unref);
    }
    if (program->locations->len == location_count) {
        return false;
    }
    program_reseal(program);
    prune_program(program);
    return true;
}
