#include "shared/message/codec.h"
#include "shared/simplify/simplify.h"

Program *program_relax(const Program *program) {
    g_autoptr(GBytes) bytes = program_encode(program);
    Program *copy = program_decode(bytes, NULL);
    for (StepId id = 0; id < copy->steps->len; id++) {
        program_step(copy, id)->defined = term_true();
    }
    for (VariableId id = 0; id < copy->variables->len; id++) {
        Variable *variable = program_variable(copy, id);
        if (!variable_is_input(variable) && variable->initial != NULL) {
            variable->low = NUMBER_MIN;
            variable->high = NUMBER_MAX;
        }
    }
    program_seal(copy);
    return copy;
}
