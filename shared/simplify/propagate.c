/* The ranges hold in every state that a run can reach, so a term may be replaced by one that equals
 * it within them. What a step does matters only where its guard and `defined` hold. */
#include "shared/simplify/cases.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/guards.h"
#include "shared/simplify/passes.h"
#include "shared/simplify/ranges.h"

static Term simplify(Term term, void *valuation) { return valuation_simplify(valuation, term); }

static void drop_idle_assignments(const Program *program, Step *step, Valuation *valuation) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        Assignment assignment = step->assignments[i];
        Interval value = valuation_range(valuation, assignment.value);
        /* Other locals may be dead, and then their ranges say nothing. */
        bool is_live = is_shared(program, assignment.variable) ||
                       program_variable(program, assignment.variable)->role != ROLE_NONE;
        Term target = program_term(program, assignment.variable);
        if (!is_live || !interval_is_point(value) ||
            !interval_includes(value, valuation_range(valuation, target))) {
            step_assignments(step)[kept++] = assignment;
        }
    }
    step->assignment_count = kept;
}

static void simplify_step(const Program *program, Step *step, Valuation *valuation) {
    Term guard = guard_without_redundancy(step->guard, valuation);
    Interval truth = range_by_cases(valuation, guard);
    guard = valuation_impose(valuation, interval_is_point(truth) ? term_boolean(truth.low) : guard);
    Term defined = valuation_impose(valuation, step->defined);
    if (term_is_false(guard) || term_is_false(defined)) {
        step->guard = term_false();
        return;
    }
    drop_idle_assignments(program, step, valuation);
    step->guard = step->defined = term_true();
    step_map_terms(step, simplify, valuation);
    step->guard = guard;
    step->defined = defined_given(defined, guard);
    settle_inputs(program, step, valuation);
}

static Term filled_with(Sort sort, Number value) {
    Term term = term_integer(value);
    while (term->sort != sort) {
        term = term_filled(term);
    }
    return term;
}

static void narrow_variable(const Program *program, const Ranges *ranges, VariableId id) {
    Variable *variable = program_variable(program, id);
    Interval range =
        interval_meet(ranges_overall(ranges, id), (Interval){variable->low, variable->high});
    if (sort_leaf(variable->sort) != SORT_INTEGER || interval_is_empty(range)) {
        return;
    }
    variable->low = range.low;
    variable->high = range.high;
    if (!ranges_need_start(ranges, id)) {
        variable->initial = filled_with(variable->sort, CLAMP(0, range.low, range.high));
    }
}

void propagate_ranges(Program *program) {
    g_autoptr(Ranges) ranges = ranges_new(program, true);
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        Valuation *valuation = ranges_at(ranges, step->from);
        if (valuation != NULL) {
            simplify_step(program, step, valuation);
        } else {
            step->guard = term_false();
        }
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        narrow_variable(program, ranges, id);
    }
    program_sweep(program);
}
