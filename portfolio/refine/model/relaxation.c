#include "portfolio/refine/model/relaxation.h"

#include "shared/simplify/edit.h"
#include "shared/simplify/simplify.h"

Relaxation relaxation_new(const Program *program) {
    Program *real = program_copy(program);
    program_seal(real);
    return (Relaxation){real, false, g_new0(uint64_t, real->steps->len + 1)};
}

void relaxation_clear(Relaxation *relaxation) {
    program_free(relaxation->real);
    g_free(relaxation->ignored);
}

static bool chooses_branch(const Program *program, const Step *step, Term conjunct) {
    for (const Step *other = steps_begin(program, step->from);
         other < steps_end(program, step->from); other++) {
        if (!step_is_probe(other) && term_is_false(term_and(other->guard, conjunct))) {
            return true;
        }
    }
    return false;
}

static bool reads_input(const Program *program, Term term) {
    return reads_kind(program, term, VARIABLE_INPUT) || reads_kind(program, term, VARIABLE_GUESS) ||
           reads_kind(program, term, VARIABLE_FRESH);
}

uint64_t assumptions_of(const Program *program, const Step *step) {
    uint64_t assumptions = 0;
    bool repeats = step->kind == STEP_MOVE && program_location(program, step->from)->is_in_loop;
    for (uint32_t i = 0; repeats && i < MIN(term_conjunct_count(step->guard), 64); i++) {
        Term conjunct = term_conjunct(step->guard, i);
        if (!chooses_branch(program, step, conjunct) && !reads_input(program, conjunct)) {
            assumptions |= UINT64_C(1) << i;
        }
    }
    return assumptions;
}

void relaxation_ignore_assumptions(Relaxation *relaxation) {
    for (StepId id = 0; id < relaxation->real->steps->len; id++) {
        relaxation->ignored[id] =
            assumptions_of(relaxation->real, program_step(relaxation->real, id));
    }
}

Program *relaxation_apply(const Relaxation *relaxation) {
    return relaxation->is_real ? NULL : program_relax_guards(relaxation->real, relaxation->ignored);
}
