#include "shared/program/after.h"

static Term assigned_value(Term variable, void *context) {
    const Step *step = context;
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        if (step->assignments[i].variable == variable->symbol.variable) {
            return step->assignments[i].value;
        }
    }
    return NULL;
}

Term step_after(const Step *step, Term term) {
    return term_substitute(term, assigned_value, (void *)step);
}
