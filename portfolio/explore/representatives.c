#include "portfolio/explore/representatives.h"

enum { SMALL_RANGE = 4, MAX_CLASSES = 6, TOO_MANY = MAX_CLASSES + 1 };

/* While terms are read, `values` holds the least value of each class that compares alike. */
typedef struct {
    const Program *program;
    Representatives *all;
    GHashTable *seen;
    uint64_t input_mask;
} Survey;

static void add_class(Survey *survey, VariableId id, Number least) {
    const Variable *variable = program_variable(survey->program, id);
    Representatives *chosen = &survey->all[id];
    if (least < variable->low || least > variable->high || chosen->count == TOO_MANY) {
        return;
    }
    for (uint32_t i = 0; i < chosen->count; i++) {
        if (chosen->values[i] == least) {
            return;
        }
    }
    if (chosen->count < MAX_CLASSES) {
        chosen->values[chosen->count] = least;
    }
    chosen->count++;
}

/* Whether the term is x + c or -x + c, compared with 0. If so, notes where its truth changes. */
static bool note_comparison(Survey *survey, Term term) {
    if (term->kind != TERM_IS_ZERO && term->kind != TERM_AT_MOST_ZERO) {
        return false;
    }
    Term side = term->arguments[0];
    bool is_sum = side->kind == TERM_SUM && side->arity == 1;
    Term variable = is_sum ? side->arguments[0] : side;
    Number sign = is_sum ? side->coefficients[0] : 1;
    if (variable->kind != TERM_VARIABLE || ABS(sign) != 1 || ABS(side->value) > UINT64_MAX) {
        return false;
    }
    Number root = is_sum ? -sign * side->value : 0;
    if (term->kind == TERM_IS_ZERO || sign < 0) {
        add_class(survey, variable->symbol.variable, root);
    }
    if (term->kind == TERM_IS_ZERO || sign > 0) {
        add_class(survey, variable->symbol.variable, root + 1);
    }
    return true;
}

static bool enter(Term term, void *context) {
    Survey *survey = context;
    return (term->variable_mask & survey->input_mask) != 0 &&
           g_hash_table_add(survey->seen, (gpointer)term) && !note_comparison(survey, term);
}

static void leave(Term term, void *context) {
    Survey *survey = context;
    if (term->kind == TERM_VARIABLE) {
        survey->all[term->symbol.variable].count = TOO_MANY;
    }
}

static void survey_term(Term term, void *survey) { term_walk(term, enter, leave, survey); }

/* The lowest class is added last, by its greatest value: that is nearer to 0. */
static void finish(Survey *survey, VariableId id) {
    const Variable *variable = program_variable(survey->program, id);
    Representatives *chosen = &survey->all[id];
    if (variable->low != NUMBER_MIN && variable->high - SMALL_RANGE < variable->low) {
        for (chosen->count = 0; chosen->count <= variable->high - variable->low; chosen->count++) {
            chosen->values[chosen->count] = variable->low + chosen->count;
        }
        return;
    }
    Number least = chosen->count == 0 ? CLAMP(0, variable->low, variable->high) + 1 : NUMBER_MAX;
    for (uint32_t i = 0; i < MIN(chosen->count, MAX_CLASSES); i++) {
        least = MIN(least, chosen->values[i]);
    }
    add_class(survey, id, least - 1);
    chosen->count = chosen->count == TOO_MANY ? 0 : chosen->count;
}

static bool reads(const Step *step, VariableId variable) {
    for (uint32_t i = 0; i < step->read_count; i++) {
        if (step->reads[i] == variable) {
            return true;
        }
    }
    return false;
}

static bool has_conjunct(Term guard, Term conjunct) { return term_and(guard, conjunct) == guard; }

/* How many values from 0 on the steps that read an input allow it; 0 unless they are few. */
static uint32_t allowed_count(const Program *program, VariableId id) {
    Term input = program_term(program, id);
    uint32_t count = 1;
    for (StepId each = 0; each < program->steps->len; each++) {
        const Step *step = program_step(program, each);
        if (!reads(step, id)) {
            continue;
        }
        if (program_variable(program, id)->low < 0 &&
            !has_conjunct(step->guard, term_at_most(term_integer(0), input))) {
            return 0;
        }
        while (count <= MAX_REPRESENTATIVES &&
               !has_conjunct(step->guard, term_less(input, term_integer(count)))) {
            count++;
        }
    }
    return count <= MAX_REPRESENTATIVES ? count : 0;
}

/* A pointer that is read at a symbolic index keeps no block reachable. */
static void enumerate_index(Survey *survey, VariableId id) {
    const Variable *variable = program_variable(survey->program, id);
    Representatives *chosen = &survey->all[id];
    Number last = MIN(variable->high, (Number)allowed_count(survey->program, id) - 1);
    for (Number value = MAX(variable->low, 0); value <= last; value++) {
        chosen->values[chosen->count++] = value;
    }
}

static bool is_integer_input(const Variable *variable) {
    return variable_is_input(variable) && variable->kind != VARIABLE_FRESH &&
           variable->sort == SORT_INTEGER && variable->low <= variable->high;
}

Representatives *find_representatives(const Program *program) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Survey survey = {program, g_new0(Representatives, program->variables->len + 1), seen, 0};
    for (VariableId id = 0; id < program->variables->len; id++) {
        survey.input_mask |=
            is_integer_input(program_variable(program, id)) ? term_variable_bit(id) : 0;
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        step_visit_terms(program_step(program, id), survey_term, &survey);
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        if (is_integer_input(program_variable(program, id))) {
            finish(&survey, id);
            if (survey.all[id].count == 0 && (program->properties & PROPERTY_VALID_MEMTRACK)) {
                enumerate_index(&survey, id);
            }
        } else {
            survey.all[id].count = 0;
        }
    }
    return survey.all;
}
