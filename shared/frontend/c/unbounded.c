#include "shared/frontend/c/unbounded.h"

/* For each variable, whether a step that can be taken more than once reads it. */
static bool *find_reread(const Program *program) {
    bool *is_reread = g_new0(bool, program->variables->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        const Location *from = program_location(program, step->from);
        bool repeats = from->is_in_loop || !program_routine(program, from->routine)->is_single;
        for (uint32_t i = 0; repeats && i < step->read_count; i++) {
            is_reread[step->reads[i]] = true;
        }
    }
    return is_reread;
}

void lift_signed_bounds(Program *program) {
    g_autofree bool *is_reread = find_reread(program);
    for (VariableId id = 0; id < program->variables->len; id++) {
        Variable *variable = program_variable(program, id);
        bool is_drawn_once =
            variable->kind == VARIABLE_INPUT && variable->sort == SORT_INTEGER && !is_reread[id];
        if (!is_drawn_once && variable->low < 0 && variable->high > variable->low + INT32_MAX) {
            variable->low = NUMBER_MIN;
            variable->high = NUMBER_MAX;
        }
    }
}
