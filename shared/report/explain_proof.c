/* What a TRUE promises. */
#include "shared/frontend/text_file.h"
#include "shared/report/explain.h"

static const struct {
    Property property;
    const char *promise;
} PROMISES[] = {
    {PROPERTY_UNREACH_CALL, "no failed assertion"},
    {PROPERTY_NO_DATA_RACE, "no data race"},
    {PROPERTY_NO_OVERFLOW, "no signed overflow"},
    {PROPERTY_VALID_DEREF, "no invalid dereference"},
    {PROPERTY_VALID_FREE, "no invalid free"},
    {PROPERTY_VALID_MEMTRACK, "no lost block"},
    {PROPERTY_VALID_MEMCLEANUP, "no block left at exit"},
    {PROPERTY_NO_DEADLOCK, "no deadlock"},
    {PROPERTY_TERMINATION, "termination"},
    {PROPERTY_THREAD_TERMINATION, "termination of the named threads"},
    {PROPERTY_LTL, "the temporal property"},
};

static void append_c_assumptions(GString *text, const Task *task, PropertySet proved) {
    g_string_append(text, " Assumed: allocation and thread creation succeed");
    if (task->assumes_sequential_consistency) {
        g_string_append(text, "; atomics are sequentially consistent");
    }
    if (!(proved & PROPERTY_NO_DATA_RACE)) {
        g_string_append(text, "; plain accesses are sequentially consistent");
    }
    if (proved & PROPERTIES_LIVENESS) {
        g_string_append(text, "; signed integers are unbounded");
    }
    g_string_append(text, "; operands are evaluated in clang's order"
                          "; a run counts up to its first undefined behaviour of another kind.");
}

char *explain_proof(const Task *task, const Program *program) {
    static const char *const FAIRNESS[] = {"", "weakly fair ", "strongly fair "};
    PropertySet proved = program->properties;
    if (program->rewriting.text != NULL) {
        return proved == PROPERTY_TERMINATION
                   ? g_strdup_printf("Proved for any number of copies: every %srun ends.\n",
                                     FAIRNESS[program->temporal.fairness])
                   : g_strdup("Proved for any number of copies: no run covers the target.\n");
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Proved for every input and %sschedule:",
                    proved & PROPERTIES_LIVENESS ? FAIRNESS[program->temporal.fairness] : "");
    const char *separator = " ";
    for (size_t i = 0; i < G_N_ELEMENTS(PROMISES); i++) {
        if (proved & PROMISES[i].property) {
            g_string_append_printf(text, "%s%s", separator, PROMISES[i].promise);
            separator = ", ";
        }
    }
    g_string_append_c(text, '.');
    if (!path_has_suffix(task->files->pdata[0], ".bpl")) {
        append_c_assumptions(text, task, proved);
    }
    return g_string_free(g_string_append_c(text, '\n'), false);
}
