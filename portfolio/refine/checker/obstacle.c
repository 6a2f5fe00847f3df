#include "portfolio/reduction/independence.h"
#include "portfolio/refine/checker/audit.h"
#include "portfolio/refine/model/pair.h"

static bool writes_what_is_used(const Program *program, const Step *writer, const Step *user) {
    for (uint32_t i = 0; i < user->read_count + user->write_count; i++) {
        VariableId used =
            i < user->read_count ? user->reads[i] : user->writes[i - user->read_count];
        if (program_variable(program, used)->kind == VARIABLE_SHARED && step_writes(writer, used)) {
            return true;
        }
    }
    return false;
}

static bool share_data(const Program *program, const Action *step, const Action *sleeper) {
    for (uint32_t i = 0; i < sleeper->part_count; i++) {
        const Step *other = program_step(program, sleeper->parts[i].step);
        if (writes_what_is_used(program, step->step, other) ||
            writes_what_is_used(program, other, step->step)) {
            return true;
        }
    }
    return false;
}

static ThreadSet slots_to_choose_from(Audit *audit, const Action *action) {
    return actions_partners(audit->actions, action_thread(action), action->step);
}

/* Whether the step may fill, empty or finish a slot that the sleeper creates in or joins, or the
 * sleeper, moved before the step, may change which slot that creates in. */
static bool meet_in_a_slot(Audit *audit, const Action *step, const Action *sleeper) {
    ThreadSet changed = action_partners(step);
    if (sleeper->step->kind == STEP_JOIN &&
        program_location(audit->program, step->step->to)->kind == LOCATION_FINISHED) {
        changed |= step->threads;
    }
    return (changed & slots_to_choose_from(audit, sleeper)) != 0 ||
           (step->step->kind == STEP_CREATE &&
            (action_partners(sleeper) & slots_to_choose_from(audit, step)) != 0);
}

Term obstacle_to_swap(Audit *audit, const Action *step, const Action *sleeper, Level level) {
    const Program *program = audit->program;
    if ((step->threads & sleeper->threads) != 0 || meet_in_a_slot(audit, step, sleeper) ||
        step_touches_atomic_location(program, step->step) ||
        step_touches_atomic_location(program, sleeper->step)) {
        return term_true();
    }
    if (!share_data(program, step, sleeper)) {
        return term_false();
    }
    /* An access may stay on and yet move to another address. */
    return sleeper->kind == ACTION_ACCESS
               ? term_true()
               : pair_violation(audit->actions, step, sleeper,
                                level == LEVEL_ABSTRACT ? audit->mentioned : NULL);
}
