#include "shared/frontend/questions.h"

#include "shared/frontend/formulas.h"

typedef struct {
    PropertySet properties;
    guint formula; /* for PROPERTY_LTL */
} Question;

static GArray *questions_of(const Task *task) {
    static const PropertySet groups[] = {~(PropertySet)PROPERTIES_LIVENESS, PROPERTY_TERMINATION,
                                         PROPERTY_THREAD_TERMINATION};
    GArray *questions = g_array_new(false, true, sizeof(Question));
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (task->properties & groups[i]) {
            g_array_append_val(questions, ((Question){task->properties & groups[i], NO_ID}));
        }
    }
    for (guint i = 0; i < task->formulas->len; i++) {
        if (!formula_at(task, i)->is_assumed) {
            g_array_append_val(questions, ((Question){PROPERTY_LTL, i}));
        }
    }
    return g_array_set_size(questions, MAX(questions->len, 1));
}

static char *name_of(const Task *task, Question question) {
    if (question.properties == PROPERTY_LTL) {
        Position position = formula_at(task, question.formula)->position;
        return g_strdup_printf("%s:%u", position.file, position.line);
    }
    GString *name = g_string_new(NULL);
    for (PropertySet rest = question.properties; rest != 0; rest &= rest - 1) {
        g_string_append_printf(name, "%s%s", name->len > 0 ? ", " : "",
                               property_name((Property)(rest & -rest)));
    }
    return g_string_free(name, false);
}

GStrv task_questions(const Task *task) {
    g_autoptr(GArray) questions = questions_of(task);
    GStrv names = g_new0(char *, questions->len + 1);
    for (guint i = 0; i < questions->len; i++) {
        names[i] = name_of(task, g_array_index(questions, Question, i));
    }
    return names;
}

void task_narrow(Task *task, unsigned question) {
    g_autoptr(GArray) questions = questions_of(task);
    Question kept = g_array_index(questions, Question, MIN(question, questions->len - 1));
    task->properties = kept.properties;
    for (guint i = task->formulas->len; i-- > 0;) {
        if (formula_at(task, i)->is_assumed ? !(kept.properties & PROPERTIES_LIVENESS)
                                            : i != kept.formula) {
            g_array_remove_index(task->formulas, i);
        }
    }
    if (kept.properties != PROPERTY_THREAD_TERMINATION) {
        g_ptr_array_set_size(task->ending_functions, 0);
    }
}
