#include "shared/frontend/formulas.h"

#include <string.h>

#include "shared/program/ltl.h"

static bool refuse(Position position, size_t offset, const char *cause, GError **error) {
    g_set_error(error, INPUT_ERROR, 0, "%s:%u:%zu: %s", position.file, position.line,
                position.column + offset, cause);
    return false;
}

/* The constraints, and then the negation of formula number `asked` if that is a property. */
static const char *formula_for(const Task *task, guint asked) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < task->formulas->len; i++) {
        const TaskFormula *formula = formula_at(task, i);
        if (formula->is_assumed) {
            g_string_append_printf(text, "%s(%s)", text->len > 0 ? " && " : "", formula->text);
        }
    }
    if (asked < task->formulas->len && !formula_at(task, asked)->is_assumed) {
        g_string_append_printf(text, "%s!(%s)", text->len > 0 ? " && " : "",
                               formula_at(task, asked)->text);
    }
    return g_intern_string(text->str);
}

bool task_add_formula(Task *task, const char *text, Position position, bool is_assumed,
                      GError **error) {
    LtlFault fault;
    g_autoptr(Ltl) ltl = ltl_parse(text, &fault);
    if (ltl == NULL) {
        return refuse(position, fault.offset, fault.cause, error);
    }
    position.file = g_intern_string(position.file);
    TaskFormula formula = {g_intern_string(text), position, is_assumed};
    g_array_append_val(task->formulas, formula);
    /* Each property is a question of its own, with all the constraints. */
    for (guint i = 0; i < task->formulas->len; i++) {
        g_autoptr(Ltl) whole = ltl_parse(formula_for(task, i), &fault);
        if (whole == NULL) {
            return refuse(position, 0, fault.cause, error);
        }
    }
    return true;
}

static bool is_expression(const char *text) {
    return strpbrk(text, "\";\r\n") == NULL && text[strspn(text, " \t")] != '\0';
}

bool task_add_justice(Task *task, const char *condition, const char *option, GError **error) {
    Position position = {option, 1, 1};
    g_autofree char *text = g_strdup_printf("GF\"%s\"", condition);
    return is_expression(condition) ? task_add_formula(task, text, position, true, error)
                                    : refuse(position, 0, "expected a C expression", error);
}

bool task_add_compassion(Task *task, const char *pair, const char *option, GError **error) {
    Position position = {option, 1, 1};
    g_auto(GStrv) parts = g_strsplit(pair, ";", 2);
    if (g_strv_length(parts) != 2 || !is_expression(parts[0]) || !is_expression(parts[1])) {
        return refuse(position, 0, "expected two C expressions with ';' between them", error);
    }
    g_autofree char *text = g_strdup_printf("GF\"%s\" -> GF\"%s\"", parts[0], parts[1]);
    return task_add_formula(task, text, position, true, error);
}

const char *task_formula(const Task *task) {
    guint asked = 0;
    while (asked < task->formulas->len && formula_at(task, asked)->is_assumed) {
        asked++;
    }
    return task->formulas->len == 0 ? NULL : formula_for(task, asked);
}

/* Its position is in a property, if one has it. */
static Atom atom_of(const Task *task, const char *text) {
    Atom atom = {.text = g_intern_string(text), .is_assumed = true};
    for (guint i = 0; i < task->formulas->len && atom.is_assumed; i++) {
        const TaskFormula *formula = formula_at(task, i);
        LtlFault fault;
        g_autoptr(Ltl) ltl = ltl_parse(formula->text, &fault);
        guint number = 0;
        if (g_ptr_array_find_with_equal_func(ltl->atoms, text, g_str_equal, &number)) {
            atom.is_assumed = formula->is_assumed;
            atom.position = formula->position;
            atom.position.column +=
                formula->is_assumed ? 0 : g_array_index(ltl->offsets, size_t, number);
        }
    }
    return atom;
}

GArray *task_atoms(const Task *task) {
    GArray *atoms = g_array_new(false, false, sizeof(Atom));
    LtlFault fault;
    g_autoptr(Ltl) ltl = task->formulas->len == 0 ? NULL : ltl_parse(task_formula(task), &fault);
    for (guint i = 0; ltl != NULL && i < ltl->atoms->len; i++) {
        Atom atom = atom_of(task, ltl->atoms->pdata[i]);
        g_array_append_val(atoms, atom);
    }
    return atoms;
}
