/* An input of which only the sign and the remainder by one constant are read, as in rand() % 5,
 * needs just one period on each side of 0: there it has every such pair that it had before. */
#include "shared/simplify/passes.h"

enum { NO_PERIOD = -1 };

typedef struct {
    Number *periods; /* by variable; 0 until it is read */
    GHashTable *seen;
    uint64_t input_mask;
} Survey;

/* The variable, if the term is that or its negative; else NULL. */
static Term up_to_sign(Term term) {
    bool is_negative = term->kind == TERM_SUM && term->arity == 1 && term->value == 0 &&
                       term->coefficients[0] == -1;
    term = is_negative ? term->arguments[0] : term;
    return term->kind == TERM_VARIABLE ? term : NULL;
}

static bool tests_sign(Term term) {
    Term side = term->kind == TERM_AT_MOST_ZERO ? term->arguments[0] : term;
    if (side->kind != TERM_SUM || side->arity != 1 || side->arguments[0]->kind != TERM_VARIABLE) {
        return false;
    }
    Term is_negative = term_less(side->arguments[0], term_integer(0));
    return term == is_negative || term == term_not(is_negative);
}

static bool enter(Term term, void *context) {
    Survey *survey = context;
    if ((term->variable_mask & survey->input_mask) == 0 ||
        !g_hash_table_add(survey->seen, (gpointer)term) || tests_sign(term)) {
        return false;
    }
    Term variable = term->kind == TERM_MOD ? up_to_sign(term->arguments[0]) : NULL;
    if (variable == NULL || !term_is_constant(term->arguments[1]) ||
        term->arguments[1]->value <= 0) {
        return true;
    }
    Number *period = &survey->periods[variable->symbol.variable];
    Number divisor = term->arguments[1]->value;
    *period = *period == 0 || *period == divisor ? divisor : NO_PERIOD;
    return false;
}

static void leave(Term term, void *context) {
    if (term->kind == TERM_VARIABLE) {
        ((Survey *)context)->periods[term->symbol.variable] = NO_PERIOD;
    }
}

static void survey_term(Term term, void *survey) { term_walk(term, enter, leave, survey); }

void narrow_periodic_inputs(Program *program) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree Number *periods = g_new0(Number, program->variables->len + 1);
    Survey survey = {periods, seen, 0};
    for (VariableId id = 0; id < program->variables->len; id++) {
        bool is_input = program_variable(program, id)->kind == VARIABLE_INPUT;
        survey.input_mask |= is_input ? term_variable_bit(id) : 0;
    }
    for (StepId id = 0; survey.input_mask != 0 && id < program->steps->len; id++) {
        step_visit_terms(program_step(program, id), survey_term, &survey);
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        Variable *input = program_variable(program, id);
        if (input->kind == VARIABLE_INPUT && periods[id] > 0 && input->low <= 0 &&
            input->high >= 0) {
            input->low = MAX(input->low, -periods[id]);
            input->high = MIN(input->high, periods[id] - 1);
        }
    }
}
