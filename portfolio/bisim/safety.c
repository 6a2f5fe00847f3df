#include "portfolio/bisim/safety.h"

#include "portfolio/modular/settle.h"
#include "portfolio/termination/rewrite.h"
#include "shared/program/queries.h"
#include "shared/simplify/simplify.h"

static bool may_race(const Program *program) {
    if (!program_has_step(program, STEP_ACCESS)) {
        return false;
    }
    g_autoptr(Program) settled = program_relax(program);
    modular_settle(settled, SETTLE_CAREFUL);
    for (StepId id = 0; id < settled->steps->len; id++) {
        const Step *step = program_step(settled, id);
        if (step->kind == STEP_ACCESS && !term_is_false(step->guard)) {
            return true;
        }
    }
    return false;
}

Program *failures_as_doubts(const Program *program, const char **reason) {
    if (may_race(program) || modular_may_deadlock(program)) {
        *reason = "incomplete: a race or a deadlock is not ruled out";
        return NULL;
    }
    Program *copy = program_relax(program);
    /* For safety, a thread that stops does not end the run. */
    for (LocationId id = 0; id < copy->locations->len; id++) {
        if (program_location(copy, id)->kind == LOCATION_STOPPED) {
            program_location(copy, id)->kind = LOCATION_PLAIN;
        }
    }
    /* New locations come last, so the old steps keep their numbers. */
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(copy, id);
        if (step->kind == STEP_FAIL) {
            step->kind = STEP_MOVE;
            step->to = program_add_location(copy, program_location(copy, step->from)->routine,
                                            LOCATION_ATOMIC);
            program_add_step(copy, &(Step){.kind = STEP_FAIL, .from = step->to, .to = NO_ID});
        }
    }
    program_reseal(copy);
    return copy;
}
