#include "portfolio/refine/predicates/path.h"

typedef struct {
    const Program *program;
    Path *path;
    GHashTable *known_guards;
    uint32_t position;
} Execution;

static Term present_value(Term variable, void *context) {
    const Execution *execution = context;
    if (formula_is_transient(execution->program, variable)) {
        Symbol symbol = variable->symbol;
        symbol.version = execution->position + 1;
        return term_variable(symbol, variable->sort);
    }
    return g_hash_table_lookup(execution->path->effect.values, variable);
}

static void execute_guard(Execution *execution, Term guard) {
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    terms_add_guard(conjuncts, guard);
    for (guint i = 0; i < conjuncts->len; i++) {
        GuardOrigin origin = {execution->position, terms_at(conjuncts, i)};
        Term value = term_substitute(origin.conjunct, present_value, execution);
        if (!term_is_true(value) && g_hash_table_add(execution->known_guards, (gpointer)value)) {
            terms_append(execution->path->effect.guards, value);
            g_array_append_val(execution->path->origins, origin);
        }
    }
}

static void execute_updates(Execution *execution, const Transition *transition) {
    g_autofree Term *values = g_new(Term, transition->update_count);
    for (uint32_t i = 0; i < transition->update_count; i++) {
        values[i] = term_substitute(transition->updates[i].value, present_value, execution);
    }
    for (uint32_t i = 0; i < transition->update_count; i++) {
        effect_assign(&execution->path->effect, transition->updates[i].variable, values[i]);
    }
}

Path *path_new(const Program *program, size_t length, const Transition *const *transitions) {
    Path *path = g_new(Path, 1);
    *path = (Path){g_ptr_array_new(), effect_new(), g_array_new(false, false, sizeof(GuardOrigin))};
    g_autoptr(GHashTable) known_guards = g_hash_table_new(NULL, NULL);
    for (uint32_t position = 0; position < length; position++) {
        Execution execution = {program, path, known_guards, position};
        g_ptr_array_add(path->transitions, (gpointer)transitions[position]);
        execute_guard(&execution, transitions[position]->guard);
        execute_updates(&execution, transitions[position]);
    }
    return path;
}

void path_free(Path *path) {
    g_ptr_array_unref(path->transitions);
    effect_clear(&path->effect);
    g_array_unref(path->origins);
    g_free(path);
}

static Term updated_value(Term variable, void *context) {
    const Transition *transition = context;
    for (uint32_t i = 0; i < transition->update_count; i++) {
        if (transition->updates[i].variable == variable) {
            return transition->updates[i].value;
        }
    }
    return NULL;
}

Term transition_apply(const Transition *transition, Term term) {
    return term_substitute(term, updated_value, (void *)transition);
}
