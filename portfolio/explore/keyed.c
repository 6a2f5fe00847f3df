#include "portfolio/explore/keyed.h"

typedef struct {
    const Program *program;
    const Liveness *liveness;
    bool *holds_names; /* by variable; starts true, and is refuted until nothing changes */
    bool *is_keyed;
    bool has_changed;
    bool is_name; /* of the term in hand */
} Analysis;

/* Follows the places whose value a term may take. */
static void check_value(Analysis *analysis, Term term, GHashTable *seen) {
    for (; analysis->is_name && g_hash_table_add(seen, (gpointer)term);) {
        if (term->kind == TERM_VARIABLE) {
            analysis->is_name = analysis->holds_names[term->symbol.variable];
        } else if (term->kind == TERM_CHOICE) {
            check_value(analysis, term->arguments[1], seen);
            term = term->arguments[2];
        } else if (term->kind == TERM_STORE) {
            check_value(analysis, term->arguments[2], seen);
            term = term->arguments[0];
        } else if (term->kind == TERM_SELECT || term->kind == TERM_FILLED) {
            term = term->arguments[0];
        } else {
            analysis->is_name = term->high < FIRST_FRESH;
        }
    }
}

static bool is_name(Analysis *analysis, Term term) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    analysis->is_name = true;
    check_value(analysis, term, seen);
    return analysis->is_name;
}

static void flow(Analysis *analysis, VariableId into, Term value) {
    if (analysis->holds_names[into] &&
        program_variable(analysis->program, into)->high >= FIRST_FRESH &&
        !is_name(analysis, value)) {
        analysis->holds_names[into] = false;
        analysis->has_changed = true;
    }
}

static void flow_through(Analysis *analysis, const Step *step) {
    const Program *program = analysis->program;
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        flow(analysis, step->assignments[i].variable, step->assignments[i].value);
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        flow(analysis, program_routine(program, step->started)->parameters[i], step->arguments[i]);
    }
    for (RoutineId id = 0; step->result_count > 0 && id < program->routines->len; id++) {
        const Routine *routine = program_routine(program, id);
        for (uint32_t i = 0; i < MIN(step->result_count, routine->result_count); i++) {
            flow(analysis, step->results[i], program_term(program, routine->results[i]));
        }
    }
}

static bool is_start_read(const Analysis *analysis, VariableId id) {
    const Variable *variable = program_variable(analysis->program, id);
    if (variable->kind != VARIABLE_LOCAL) {
        return true;
    }
    const Routine *routine = program_routine(analysis->program, variable->routine);
    for (uint32_t i = 0; i < routine->parameter_count && variable->routine != 0; i++) {
        if (routine->parameters[i] == id) {
            return false;
        }
    }
    return liveness_has(analysis->liveness, routine->entry, id);
}

static void find_holders_of_names(Analysis *analysis) {
    const Program *program = analysis->program;
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        analysis->holds_names[id] = variable->kind == VARIABLE_FRESH || variable->initial ||
                                    variable->high < FIRST_FRESH || !is_start_read(analysis, id);
        if (variable->initial && is_start_read(analysis, id)) {
            flow(analysis, id, variable->initial);
        }
    }
    do {
        analysis->has_changed = false;
        for (StepId id = 0; id < program->steps->len; id++) {
            flow_through(analysis, program_step(program, id));
        }
    } while (analysis->has_changed);
}

/* Rules out the variables, other than `spared`, that an array term is a changed copy of. */
static void rule_out(Analysis *analysis, Term array, VariableId spared) {
    while (array->kind == TERM_STORE || array->kind == TERM_CHOICE) {
        if (array->kind == TERM_CHOICE) {
            rule_out(analysis, array->arguments[1], spared);
        }
        array = array->arguments[array->kind == TERM_CHOICE ? 2 : 0];
    }
    if (array->kind == TERM_VARIABLE && array->symbol.variable != spared) {
        analysis->is_keyed[array->symbol.variable] = false;
    }
}

static void check_use(Term term, void *context) {
    Analysis *analysis = context;
    if ((term->kind == TERM_SELECT || term->kind == TERM_STORE) &&
        !is_name(analysis, term->arguments[1])) {
        rule_out(analysis, term->arguments[0], NO_ID);
    }
    if (term->kind == TERM_STORE || term->kind == TERM_FILLED) {
        Term element = term->arguments[term->arity - 1];
        if (sort_dimensions(element->sort) > 0) {
            rule_out(analysis, element, NO_ID);
        }
    } else if (term->kind == TERM_SAME) {
        rule_out(analysis, term->arguments[0], NO_ID);
        rule_out(analysis, term->arguments[1], NO_ID);
    }
}

static void check_uses(Term term, void *context) { term_walk(term, NULL, check_use, context); }

static void check_step(Analysis *analysis, const Step *step) {
    step_visit_terms(step, check_uses, analysis);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        if (sort_dimensions(step->assignments[i].value->sort) > 0) {
            rule_out(analysis, step->assignments[i].value, step->assignments[i].variable);
        }
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        rule_out(analysis, step->arguments[i], NO_ID);
    }
}

bool *find_keyed_arrays(const Program *program, const Liveness *liveness) {
    g_autofree bool *holds_names = g_new(bool, program->variables->len + 1);
    Analysis analysis = {.program = program,
                         .liveness = liveness,
                         .holds_names = holds_names,
                         .is_keyed = g_new(bool, program->variables->len + 1)};
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        analysis.is_keyed[id] =
            variable->kind == VARIABLE_SHARED && sort_dimensions(variable->sort) > 0;
    }
    find_holders_of_names(&analysis);
    for (StepId id = 0; id < program->steps->len; id++) {
        check_step(&analysis, program_step(program, id));
    }
    return analysis.is_keyed;
}
