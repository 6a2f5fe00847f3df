#include "shared/frontend/translate.h"

Program *translate_c(const Task *task, GError **error) {
    g_set_error(error, INPUT_ERROR, 0, "%s: C is not read yet", (char *)task->files->pdata[0]);
    return NULL;
}
