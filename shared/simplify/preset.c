#include "shared/simplify/preset.h"

#include "shared/simplify/edit.h"

/* Marks what is read at the location. Returns its only step if that is a move, and else NULL. */
static const Step *pass_through(const Program *program, LocationId at, bool *is_read) {
    const Step *last = NULL;
    unsigned count = 0;
    for (const Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        for (uint32_t i = 0; i < step->read_count; i++) {
            is_read[step->reads[i]] = true;
        }
        if (!step_is_probe(step)) {
            last = step;
            count++;
        }
    }
    return count == 1 && last->kind == STEP_MOVE ? last : NULL;
}

bool *find_preset(const Program *program) {
    bool *is_preset = g_new0(bool, program->variables->len);
    g_autofree bool *is_read = g_new0(bool, program->variables->len);
    for (LocationId at = program_routine(program, 0)->entry;
         !program_location(program, at)->is_in_loop;) {
        const Step *move = pass_through(program, at, is_read);
        if (move == NULL) {
            break;
        }
        for (uint32_t i = 0; i < move->write_count; i++) {
            VariableId id = move->writes[i];
            is_preset[id] |= !is_read[id] && program_variable(program, id)->role == ROLE_NONE;
        }
        at = move->to;
    }
    return is_preset;
}
