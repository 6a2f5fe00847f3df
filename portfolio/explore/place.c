#include "portfolio/explore/place.h"

static void compile_details(Calculator *calculator, Action *action) {
    const Step *step = action->step;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        g_ptr_array_add(terms, (gpointer)step->thread_id[i]);
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        g_ptr_array_add(terms, (gpointer)step->arguments[i]);
    }
    if (step->kind == STEP_ACCESS) {
        g_ptr_array_add(terms, (gpointer)step->access.object);
        g_ptr_array_add(terms, (gpointer)step->access.offset);
        g_ptr_array_add(terms, (gpointer)step->access.size);
    }
    action->details = g_new(Expression *, terms->len);
    for (guint i = 0; i < terms->len; i++) {
        action->details[i] = expression_compile(calculator, terms->pdata[i]);
    }
}

/* Values do not tell true from 1, but a join must. */
static GQuark shape_of_id(const Step *step) {
    g_autoptr(GString) sorts = g_string_new("id");
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        g_string_append_printf(sorts, " %u", step->thread_id[i]->sort);
    }
    return g_quark_from_string(sorts->str);
}

static bool is_read_later(const Layout *layout, const Step *step, VariableId variable) {
    if (program_variable(layout->program, variable)->kind == VARIABLE_SHARED) {
        return layout->slots[variable] != NO_ID;
    }
    return step_is_probe(step) || liveness_has(layout->liveness, step->to, variable);
}

static void compile_updates(Calculator *calculator, Action *action) {
    const Layout *layout = calculator->layout;
    const Step *step = action->step;
    action->updates = g_new(Update, step->assignment_count);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        Assignment assignment = step->assignments[i];
        if (is_read_later(layout, step, assignment.variable)) {
            VariableKind kind = program_variable(layout->program, assignment.variable)->kind;
            action->updates[action->update_count++] =
                (Update){kind == VARIABLE_SHARED ? BANK_SHARED : BANK_FRAME,
                         layout->slots[assignment.variable],
                         expression_compile(calculator, assignment.value)};
        }
    }
}

static Action compile_action(Calculator *calculator, const Step *step) {
    bool has_id = step->kind == STEP_CREATE || step->kind == STEP_JOIN;
    Action action = {.step = step,
                     .id_shape = has_id ? shape_of_id(step) : 0,
                     .condition =
                         expression_compile(calculator, term_and(step->guard, step->defined))};
    for (uint32_t i = 0; i < step->read_count; i++) {
        action.has_inputs |=
            variable_is_input(program_variable(calculator->layout->program, step->reads[i]));
    }
    compile_details(calculator, &action);
    compile_updates(calculator, &action);
    return action;
}

/* Compiles the steps whose kinds lie from `first` to `last`, and returns how many there are. */
static uint32_t compile_kinds(Calculator *calculator, const Location *location, StepKind first,
                              StepKind last, Action *actions) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Step *step = program_step(calculator->layout->program, location->first_step + i);
        if (step->kind >= first && step->kind <= last) {
            actions[count++] = compile_action(calculator, step);
        }
    }
    return count;
}

static void classify_moves(Place *place) {
    Term first = place->move_count > 0 ? place->moves[0].condition->term : term_false();
    bool is_branch = place->move_count == 2 && !place->moves[0].condition->has_inputs &&
                     place->moves[1].condition->term == term_not(first);
    place->is_join = place->move_count > 0 && place->moves[0].step->kind == STEP_JOIN;
    place->is_total = is_branch || term_is_true(first);
    place->is_exclusive = is_branch || place->move_count == 1;
    place->has_open_guard = false;
    for (uint32_t i = 0; i < place->move_count; i++) {
        place->has_open_guard |= place->moves[i].condition->has_inputs;
    }
}

Place *place_compile(Calculator *calculator, const Location *location) {
    Place *place = g_malloc(sizeof *place + location->step_count * sizeof(Action));
    place->kind = location->kind;
    place->routine = location->routine;
    place->is_loop_head = location->is_loop_head;
    place->move_count = compile_kinds(calculator, location, STEP_MOVE, STEP_JOIN, place->moves);
    place->failures = place->moves + place->move_count;
    place->failure_count =
        compile_kinds(calculator, location, STEP_FAIL, STEP_FAIL, place->failures);
    place->accesses = place->failures + place->failure_count;
    place->access_count =
        compile_kinds(calculator, location, STEP_ACCESS, STEP_ACCESS, place->accesses);
    place->waits = place->accesses + place->access_count;
    place->wait_count =
        compile_kinds(calculator, location, STEP_BLOCKED, STEP_BLOCKED, place->waits);
    classify_moves(place);
    return place;
}

void place_free(Place *place) {
    if (!place) {
        return;
    }
    for (Action *action = place->moves; action < place->waits + place->wait_count; action++) {
        g_free((void *)action->details);
        g_free(action->updates);
    }
    g_free(place);
}
