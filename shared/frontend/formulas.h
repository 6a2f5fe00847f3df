/* A task's temporal formulas, taken together. */
#pragma once

#include "shared/frontend/translate.h"

/* Adds a formula whose first character stands at `position`. False, with an INPUT_ERROR, if it is
 * malformed. */
bool task_add_formula(Task *task, const char *text, Position position, bool is_assumed,
                      GError **error);

/* Justice: `condition` holds infinitely often. Compassion, written "P; Q": if P does, so does Q.
 * `option` names the option that gave it. */
bool task_add_justice(Task *task, const char *condition, const char *option, GError **error);
bool task_add_compassion(Task *task, const char *pair, const char *option, GError **error);

static inline const TaskFormula *formula_at(const Task *task, guint index) {
    return &g_array_index(task->formulas, TaskFormula, index);
}

/* Temporal.formula for a task that asks one question (questions.h). */
const char *task_formula(const Task *task);

typedef struct {
    const char *text; /* interned */
    Position position;
    bool is_assumed; /* only fairness constraints have it */
} Atom;

/* The atoms (Atom) of that formula, in order. */
GArray *task_atoms(const Task *task);
