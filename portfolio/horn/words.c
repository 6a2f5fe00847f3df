#include "portfolio/horn/words.h"

enum { MAX_CONDITIONS = 32, MAX_WORD_SIZE = 24, MAX_LISTED_VALUES = 4 };

static GPtrArray *comparisons_in(const Program *program) {
    GPtrArray *comparisons = g_ptr_array_new();
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        terms_add_subterms(comparisons, step->guard, TERM_IS_ZERO);
        terms_add_subterms(comparisons, step->guard, TERM_AT_MOST_ZERO);
        for (uint32_t i = 0; i < step->assignment_count; i++) {
            terms_add_subterms(comparisons, step->assignments[i].value, TERM_IS_ZERO);
            terms_add_subterms(comparisons, step->assignments[i].value, TERM_AT_MOST_ZERO);
        }
    }
    return comparisons;
}

/* The comparisons that mean something for some thread of the view. */
static GPtrArray *tests_of(const Viewer *viewer, const View *view, const GPtrArray *parameters,
                           const GPtrArray *comparisons) {
    GPtrArray *tests = g_ptr_array_new();
    for (unsigned slot = 0; slot < view->size; slot++) {
        for (guint i = 0; i < comparisons->len; i++) {
            Term test = slot_read(viewer, slot, terms_at(comparisons, i));
            if (term_size(test) <= MAX_WORD_SIZE && term_is_over(test, parameters)) {
                terms_add(tests, test);
            }
        }
    }
    return tests;
}

static void add_both_ways(GPtrArray *formulas, Term formula) {
    terms_add(formulas, formula);
    terms_add(formulas, term_not(formula));
}

static void add_order(GPtrArray *claims, Term left, Term right) {
    add_both_ways(claims, term_at_most(left, right));
    add_both_ways(claims, term_less(left, right));
}

static bool is_counter(const Viewer *viewer, Term variable) {
    for (LocationId id = 0; id < viewer->program->locations->len; id++) {
        if (viewer->counters[id] == variable) {
            return true;
        }
    }
    return false;
}

/* Counters are not compared with each other. Two threads' copies of a local may always differ. */
static void add_claims_on(const Viewer *viewer, const GPtrArray *integers, guint index,
                          GPtrArray *claims) {
    Term variable = terms_at(integers, index);
    add_order(claims, variable, term_integer(0));
    add_order(claims, variable, term_integer(1));
    for (guint i = 0; i < index && !is_counter(viewer, variable); i++) {
        Term other = terms_at(integers, i);
        add_order(claims, variable, other);
        if (other->symbol.variable == variable->symbol.variable) {
            terms_add(claims, term_not(term_equal(variable, other)));
        }
    }
}

static void add_cases_of(const Program *program, Term variable, GPtrArray *conditions) {
    const Variable *range = formula_declaration(program, variable);
    if (variable->sort == SORT_BOOLEAN) {
        add_both_ways(conditions, variable);
    } else if (variable->sort == SORT_INTEGER && range->low >= 0 &&
               range->high < MAX_LISTED_VALUES) {
        for (Number value = range->low; value <= range->high; value++) {
            terms_add(conditions, term_equal(variable, term_integer(value)));
        }
    }
}

static GPtrArray *conditions_of(const Program *program, const GPtrArray *parameters,
                                const GPtrArray *tests, bool has_cases) {
    GPtrArray *conditions = g_ptr_array_new();
    terms_append(conditions, term_true());
    for (guint i = 0; has_cases && i < parameters->len; i++) {
        add_cases_of(program, terms_at(parameters, i), conditions);
    }
    for (guint i = 0; has_cases && i < tests->len; i++) {
        add_both_ways(conditions, terms_at(tests, i));
    }
    g_ptr_array_set_size(conditions, (gint)MIN(conditions->len, MAX_CONDITIONS));
    return conditions;
}

static Vocabulary vocabulary_of(const Viewer *viewer, const GPtrArray *parameters,
                                const GPtrArray *tests, bool has_cases) {
    Vocabulary words = {.quantities = g_ptr_array_new(),
                        .claims = g_ptr_array_new(),
                        .conditions = conditions_of(viewer->program, parameters, tests, has_cases),
                        .ends = g_ptr_array_new(),
                        .wrapping = g_ptr_array_new()};
    for (guint i = 0; i < parameters->len; i++) {
        if (terms_at(parameters, i)->sort == SORT_INTEGER) {
            terms_append(words.quantities, terms_at(parameters, i));
            add_claims_on(viewer, words.quantities, words.quantities->len - 1, words.claims);
        }
    }
    for (guint i = 0; i < parameters->len; i++) {
        if (terms_at(parameters, i)->sort == SORT_BOOLEAN) {
            terms_append(words.quantities,
                         term_choice(terms_at(parameters, i), term_integer(1), term_integer(0)));
        }
    }
    for (guint i = 0; i < tests->len; i++) {
        add_both_ways(words.claims, terms_at(tests, i));
        add_order(words.claims, terms_at(tests, i)->arguments[0], term_integer(0));
    }
    return words;
}

GArray *view_vocabularies(const Encoding *encoding, bool has_cases) {
    g_autoptr(GPtrArray) comparisons = comparisons_in(encoding->viewer->program);
    GArray *vocabularies = vocabulary_list_new();
    for (guint i = 0; i < encoding->views->len; i++) {
        const GPtrArray *parameters = encoding->system->parameters->pdata[i];
        g_autoptr(GPtrArray) tests = tests_of(
            encoding->viewer, &g_array_index(encoding->views, View, i), parameters, comparisons);
        Vocabulary words = vocabulary_of(encoding->viewer, parameters, tests, has_cases);
        g_array_append_val(vocabularies, words);
    }
    return vocabularies;
}
