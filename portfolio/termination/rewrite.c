#include "portfolio/termination/rewrite.h"

Program *rewrite_begin(const Program *program) {
    Program *copy = program_new(program->properties);
    copy->temporal = program->temporal;
    g_array_append_vals(copy->variables, program->variables->data, program->variables->len);
    g_array_append_vals(copy->locations, program->locations->data, program->locations->len);
    g_array_append_vals(copy->routines, program->routines->data, program->routines->len);
    return copy;
}

Term rewrite_add_twin(Program *program, VariableId model, VariableKind kind, RoutineId routine) {
    Variable twin = *program_variable(program, model);
    twin.kind = kind;
    twin.routine = routine;
    twin.initial = NULL;
    twin.role = ROLE_NONE;
    return program_term(program, program_add_variable(program, &twin));
}
