#include "shared/frontend/translate.h"

#include "shared/frontend/temporal.h"
#include "shared/frontend/text_file.h"
#include "shared/simplify/simplify.h"

typedef Program *(*FrontEnd)(const Task *task, GError **error);

static const struct {
    const char *suffix;
    FrontEnd front_end;
} LANGUAGES[] = {{".c", translate_c},
                 {".i", translate_c},
                 {".bpl", translate_boogie},
                 {".dbp", translate_rewriting}};

static FrontEnd front_end_of(const char *path, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(LANGUAGES); i++) {
        if (path_has_suffix(path, LANGUAGES[i].suffix)) {
            return LANGUAGES[i].front_end;
        }
    }
    g_set_error(error, INPUT_ERROR, 0, "%s: the name must end in .c, .i, .bpl, .dbp or .yml", path);
    return NULL;
}

static FrontEnd common_front_end(const Task *task, GError **error) {
    FrontEnd common = NULL;
    for (unsigned i = 0; i < task->files->len; i++) {
        const char *path = task->files->pdata[i];
        FrontEnd front_end = front_end_of(path, error);
        if (front_end == NULL) {
            return NULL;
        }
        if (common != NULL && front_end != common) {
            g_set_error(error, INPUT_ERROR, 0, "%s: is not in the language of %s", path,
                        (const char *)task->files->pdata[0]);
            return NULL;
        }
        common = front_end;
    }
    return common;
}

/* A library's wait is a section that simplifying makes one step. A thread that still waited inside
 * one would shut out the others' probes, and so hide a deadlock or starvation. */
static Program *without_hidden_waits(Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        if (step->kind == STEP_BLOCKED &&
            (program->properties & (PROPERTY_NO_DEADLOCK | PROPERTIES_LIVENESS)) &&
            program_location(program, step->from)->kind == LOCATION_ATOMIC) {
            step->kind = STEP_FAIL;
            step->message = g_intern_static_string("a wait that is too intricate to be one step");
        }
    }
    return program;
}

Program *translate(const Task *task, GError **error) {
    g_assert(task->files->len > 0);
    FrontEnd front_end = common_front_end(task, error);
    Program *program = front_end == NULL ? NULL : front_end(task, error);
    if (front_end == translate_rewriting) {
        return program;
    }
    if (program != NULL && (program->properties & PROPERTIES_LIVENESS) &&
        !temporal_attach(task, program, error)) {
        g_clear_pointer(&program, program_free);
    }
    return program == NULL ? NULL : without_hidden_waits(program_simplify(program));
}
