/* A .dbp file becomes a program without steps, which carries the file's text. */
#include "shared/frontend/text_file.h"
#include "shared/frontend/translate.h"
#include "shared/rewriting/system.h"

/* 0 if the task asks what the file cannot answer. */
static PropertySet property_for(const Task *task, const RewriteSystem *system) {
    PropertySet own = system->target != NULL ? PROPERTY_UNREACH_CALL : PROPERTY_TERMINATION;
    if (task->properties == PROPERTIES_DEFAULT || task->properties == own) {
        return own;
    }
    return task->properties == PROPERTY_TERMINATION ? PROPERTY_TERMINATION : 0;
}

Program *translate_rewriting(const Task *task, GError **error) {
    const char *path = task->files->pdata[0];
    g_autofree char *text = text_file_read(path, error);
    g_autoptr(RewriteSystem) system =
        text == NULL ? NULL : rewrite_system_parse(path, text, INPUT_ERROR, error);
    if (system == NULL) {
        return NULL;
    }
    if (task->files->len > 1 || task->formulas->len > 0 || property_for(task, system) == 0) {
        g_set_error(error, INPUT_ERROR, 0,
                    "%s: a .dbp file stands alone, and has only the properties termination and, "
                    "with a target, unreach-call",
                    path);
        return NULL;
    }
    Program *program = program_new(property_for(task, system));
    program->rewriting = (RewritingSource){g_intern_string(text), g_intern_string(path)};
    program->temporal.fairness = task->is_fairness_given ? task->fairness : FAIRNESS_WEAK;
    LocationId entry = program_add_location(program, 0, LOCATION_PLAIN);
    program_add_routine(program, &(Routine){.name = "rules", .entry = entry});
    program_seal(program);
    return program;
}
