#include "coordinator/request.h"

#include "shared/frontend/formulas.h"

bool listed_property_is_question(const ListedProperty *property) {
    return !g_str_has_prefix(property->name, "coverage-");
}

static bool add_listed_properties(Task *task, const GArray *listed, GError **error) {
    for (unsigned i = 0; i < listed->len; i++) {
        const ListedProperty *property = &g_array_index(listed, ListedProperty, i);
        if (listed_property_is_question(property) &&
            !task_add_property(task, property->path, error)) {
            return false;
        }
    }
    return true;
}

static bool add_operand(Task *task, const Options *options, const char *path, GError **error) {
    if (!is_task_definition(path)) {
        g_ptr_array_add(task->files, g_strdup(path));
        return true;
    }
    if (options->operands->len > 1) {
        g_set_error(error, USAGE_ERROR, 0,
                    "%s: a task definition must stand alone; facet sweep takes many", path);
        return false;
    }
    g_autoptr(GArray) listed = task_load_definition(task, path, error);
    return listed != NULL &&
           (options->properties->len > 0 || add_listed_properties(task, listed, error));
}

static bool add_fairness(Task *task, const Options *options, GError **error) {
    task->is_fairness_given = options->fairness != 0;
    task->fairness = options->fairness == 0 ? FAIRNESS_NONE : (Fairness)(options->fairness - 1);
    bool is_added = true;
    for (unsigned i = 0; is_added && i < options->justice->len; i++) {
        is_added = task_add_justice(task, options->justice->pdata[i], "--justice", error);
    }
    for (unsigned i = 0; is_added && i < options->compassion->len; i++) {
        is_added = task_add_compassion(task, options->compassion->pdata[i], "--compassion", error);
    }
    return is_added;
}

Task *request_task(const Options *options, GError **error) {
    g_autoptr(Task) task = task_new();
    task->data_model = (DataModel)options->data_model;
    task->assumes_sequential_consistency = options->memory_model != 0;
    for (unsigned i = 0; i < options->compiler_flags->len; i++) {
        g_ptr_array_add(task->compiler_flags, g_strdup(options->compiler_flags->pdata[i]));
    }
    for (unsigned i = 0; i < options->properties->len; i++) {
        if (!task_add_property(task, options->properties->pdata[i], error)) {
            return NULL;
        }
    }
    for (unsigned i = 0; i < options->operands->len; i++) {
        if (!add_operand(task, options, options->operands->pdata[i], error)) {
            return NULL;
        }
    }
    if (!add_fairness(task, options, error)) {
        return NULL;
    }
    task_settle_properties(task);
    return g_steal_pointer(&task);
}
