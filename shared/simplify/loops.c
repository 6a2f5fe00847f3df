/* Loops that only fill an array with inputs, or only count. */
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"
#include "shared/simplify/sharing.h"

static bool is_loop(const Step *step) { return step->kind == STEP_MOVE && step->to == step->from; }

/* Whether a run may create a thread, or use the array in another step, before it takes `fill`. */
static bool may_follow_use(const Program *program, const Step *fill, VariableId array) {
    g_autofree bool *leads_there = g_new0(bool, program->locations->len);
    leads_there[fill->from] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (StepId id = program->steps->len; id-- > 0;) {
            const Step *step = program_step(program, id);
            if (step == fill || step_is_probe(step) || !leads_there[step->to]) {
                continue;
            }
            if (step->kind == STEP_CREATE || step_reads(step, array) || step_writes(step, array)) {
                return true;
            }
            has_grown |= !leads_there[step->from];
            leads_there[step->from] = true;
        }
    }
    return false;
}

static bool is_any_cell_value(const Program *program, Term value, const Variable *array) {
    if (value->kind != TERM_VARIABLE) {
        return false;
    }
    const Variable *input = program_variable(program, value->symbol.variable);
    return input->kind == VARIABLE_INPUT && input->low == array->low && input->high == array->high;
}

/* Whether the assignment is `a := a[i := input]`, and nothing else in the step reads either. */
static bool only_stores_input(const Program *program, Step *step, Assignment *assignment) {
    Term store = assignment->value;
    Term array = program_term(program, assignment->variable);
    if (store->kind != TERM_STORE || store->arguments[0] != array ||
        !is_any_cell_value(program, store->arguments[2],
                           program_variable(program, assignment->variable))) {
        return false;
    }
    assignment->value = store->arguments[1];
    bool is_read = step_mentions(step, array) || step_mentions(step, store->arguments[2]);
    assignment->value = store;
    return !is_read;
}

/* An array that is arbitrary and has not been looked at may as well hold the inputs already. */
static bool drop_fills(Program *program, Step *step) {
    bool has_dropped = false;
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        Assignment *assignment = &step_assignments(step)[i];
        const Variable *array = program_variable(program, assignment->variable);
        if (array->initial == NULL && array->role == ROLE_NONE &&
            only_stores_input(program, step, assignment) &&
            !may_follow_use(program, step, assignment->variable)) {
            const Term *parts = assignment->value->arguments;
            step_substitute(step, replace_one,
                            &(Replacement){parts[2], term_select(parts[0], parts[1])});
            has_dropped = true;
        }
    }
    return has_dropped;
}

/* For a loop `while (i < limit) i++` on a local, the limit; else NULL. */
static Term limit_of(const Program *program, Sharing *sharing, const Step *loop) {
    if (loop->assignment_count != 1 || loop->guard->kind != TERM_AT_MOST_ZERO ||
        !term_is_true(loop->defined) || !is_local(program, loop->assignments[0].variable) ||
        loop->assignments[0].value->sort != SORT_INTEGER) {
        return NULL;
    }
    Term counter = program_term(program, loop->assignments[0].variable);
    Term next = term_add(counter, term_integer(1));
    Term limit = term_subtract(next, loop->guard->arguments[0]);
    return loop->assignments[0].value == next && !term_mentions(limit, counter) &&
                   program_variable(program, counter->symbol.variable)->role == ROLE_NONE &&
                   !step_reads_input(program, loop) && sharing_is_private(sharing, loop->from, loop)
               ? limit
               : NULL;
}

static Term guard_without(Term guard, Term conjunct) {
    uint32_t count = term_conjunct_count(guard);
    g_autofree Term *rest = g_new(Term, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        rest[kept] = term_conjunct(guard, i);
        kept += rest[kept] != conjunct;
    }
    return term_all(kept, rest);
}

static void leave_at_once(Program *program, Step *exit, Replacement last) {
    VariableId counter = last.variable->symbol.variable;
    step_substitute(exit, replace_one, &last);
    if (!step_is_probe(exit) && !step_writes(exit, counter)) {
        g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Assignment));
        g_array_append_vals(all, exit->assignments, exit->assignment_count++);
        g_array_append_vals(all, &(Assignment){counter, last.value}, 1);
        exit->assignments = program_keep(program, all->data, all->len * sizeof(Assignment));
    }
}

/* The loop is private and ends, so what waits for its end can start from its result. */
static bool skip_count(Program *program, Sharing *sharing, Step *loop) {
    const Location *location = program_location(program, loop->from);
    Term limit = limit_of(program, sharing, loop);
    if (limit == NULL || program_routine(program, location->routine)->entry == loop->from) {
        return false;
    }
    Term counter = program_term(program, loop->assignments[0].variable);
    Term has_ended = term_not(loop->guard);
    Step *first = steps_begin(program, loop->from);
    for (const Step *step = first; step < first + location->step_count; step++) {
        if (step != loop && !has_conjunct(step->guard, has_ended)) {
            return false;
        }
    }
    for (Step *step = first; step < first + location->step_count; step++) {
        if (step != loop) {
            step->guard = guard_without(step->guard, has_ended);
            leave_at_once(program, step,
                          (Replacement){counter, term_choice(has_ended, counter, limit)});
        }
    }
    loop->guard = term_false();
    return true;
}

bool drop_idle_loops(Program *program) {
    g_autoptr(Sharing) sharing = NULL;
    bool has_changed = false;
    LocationId changed_at = NO_ID; /* what its steps read and write is no longer as sealed */
    for (StepId id = 0; !is_for_liveness(program) && id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        if (!is_loop(step) || step->from == changed_at) {
            continue;
        }
        sharing = sharing != NULL ? sharing : sharing_new(program);
        if ((sharing_is_alone(sharing, step->from) && drop_fills(program, step)) ||
            skip_count(program, sharing, step)) {
            has_changed = true;
            changed_at = step->from;
        }
    }
    if (has_changed) {
        program_sweep(program);
    }
    return has_changed;
}
