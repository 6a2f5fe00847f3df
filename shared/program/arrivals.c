#include "shared/program/arrivals.h"

StepId *only_arrivals(const Program *program) {
    StepId *arrivals = ids_new(program->locations->len);
    g_autofree bool *is_entered = g_new0(bool, program->locations->len);
    for (RoutineId id = 0; id < program->routines->len; id++) {
        is_entered[program_routine(program, id)->entry] = true;
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (!step_is_probe(step)) {
            arrivals[step->to] = is_entered[step->to] ? NO_ID : id;
            is_entered[step->to] = true;
        }
    }
    return arrivals;
}
