#include "portfolio/termination/tracking.h"

enum { MAX_ARRAY_DEPTH = 64 };

static const unsigned MAX_VALUES[] = {[TRACK_FEW] = 5, [TRACK_CONSTANTS] = 1, [TRACK_MANY] = 1500};

typedef struct {
    bool *is_relevant;
    bool has_grown;
} Cone;

static void mark_variable(Cone *cone, VariableId variable) {
    cone->has_grown |= !cone->is_relevant[variable];
    cone->is_relevant[variable] = true;
}

static void mark_subterm(Term term, void *cone) {
    if (term->kind == TERM_VARIABLE) {
        mark_variable(cone, term->symbol.variable);
    }
}

static void mark(Cone *cone, Term term) { term_walk(term, NULL, mark_subterm, cone); }

static void mark_step(Cone *cone, const Program *program, const Step *step) {
    mark(cone, step->guard);
    mark(cone, step->defined);
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        mark(cone, step->thread_id[i]);
    }
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        if (cone->is_relevant[step->assignments[i].variable]) {
            mark(cone, step->assignments[i].value);
        }
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (cone->is_relevant[program_routine(program, step->started)->parameters[i]]) {
            mark(cone, step->arguments[i]);
        }
    }
    for (uint32_t i = 0; i < step->result_count; i++) {
        for (RoutineId id = 0; cone->is_relevant[step->results[i]] && id < program->routines->len;
             id++) {
            const Routine *routine = program_routine(program, id);
            if (i < routine->result_count) {
                mark_variable(cone, routine->results[i]);
            }
        }
    }
}

Tracking tracking_new(const Program *program, TrackingLevel level) {
    uint32_t added = program->variables->len;
    Cone cone = {g_new0(bool, added + 1), false};
    mark_variable(&cone, added);
    for (uint32_t i = 0; i < program->temporal.atom_count; i++) {
        mark(&cone, program->temporal.atoms[i]);
    }
    while (cone.has_grown) {
        cone.has_grown = false;
        for (StepId id = program->steps->len; id-- > 0;) {
            mark_step(&cone, program, program_step(program, id));
        }
    }
    return (Tracking){
        .level = level,
        .is_relevant = cone.is_relevant,
        .is_tracked = g_memdup2(cone.is_relevant, added + 1),
        .added = added,
        .seen = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref)};
}

void tracking_clear(Tracking *tracking) {
    g_free(tracking->is_relevant);
    g_free(tracking->is_tracked);
    g_hash_table_unref(tracking->seen);
}

bool tracking_keeps(Tracking *tracking, StepId step, Term variable, Term value) {
    if (value->variable_mask != 0 || !tracking_has(tracking, variable)) {
        return false;
    }
    StepId place = tracking->level == TRACK_CONSTANTS ? 0 : step;
    gpointer key = GSIZE_TO_POINTER((gsize)variable->id << 32U | place);
    GHashTable *values = g_hash_table_lookup(tracking->seen, key);
    if (values == NULL) {
        values = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(tracking->seen, key, values);
    }
    g_hash_table_add(values, (gpointer)value);
    if (g_hash_table_size(values) > MAX_VALUES[tracking->level] || value->depth > MAX_ARRAY_DEPTH) {
        tracking->is_tracked[MIN(variable->symbol.variable, tracking->added)] = false;
        tracking->has_shrunk = true;
    }
    return tracking_has(tracking, variable);
}
