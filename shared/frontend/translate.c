#include "shared/frontend/translate.h"

#include "shared/frontend/text_file.h"
#include "shared/simplify/simplify.h"

typedef Program *(*FrontEnd)(const Task *task, GError **error);

static const struct {
    const char *suffix;
    FrontEnd front_end;
} LANGUAGES[] = {{".c", translate_c}, {".i", translate_c}, {".bpl", translate_boogie}};

static FrontEnd front_end_of(const char *path, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(LANGUAGES); i++) {
        if (path_has_suffix(path, LANGUAGES[i].suffix)) {
            return LANGUAGES[i].front_end;
        }
    }
    g_set_error(error, INPUT_ERROR, 0, "%s: the name must end in .c, .i, .bpl or .yml", path);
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

Program *translate(const Task *task, GError **error) {
    g_assert(task->files->len > 0);
    FrontEnd front_end = common_front_end(task, error);
    Program *program = front_end == NULL ? NULL : front_end(task, error);
    return program == NULL ? NULL : program_simplify(program);
}
