#include "portfolio/horn/words.h"

enum { MAX_CONDITIONS = 40, MAX_WORD_SIZE = 24, MAX_LISTED_VALUES = 4 };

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

/* Two threads' copies of a local may also always differ, as tickets do. */
static void add_orders(GPtrArray *claims, Term variable, const GPtrArray *others) {
    for (guint i = 0; i < others->len; i++) {
        Term other = terms_at(others, i);
        add_order(claims, variable, other);
        if (other->kind == TERM_VARIABLE && other->symbol.variable == variable->symbol.variable) {
            terms_add(claims, term_not(term_equal(variable, other)));
        }
    }
}

/* The counters of a routine from each location on: how many of its threads have come that far. */
static GPtrArray *progress_counts(const Viewer *viewer) {
    const Program *program = viewer->program;
    GPtrArray *counts = g_ptr_array_new();
    g_autofree Term *sums = g_new0(Term, program->routines->len);
    for (LocationId id = program->locations->len; id-- > 0;) {
        Term *sum = &sums[program_location(program, id)->routine];
        if (viewer->counters[id] != NULL) {
            *sum = *sum == NULL ? viewer->counters[id] : term_add(*sum, viewer->counters[id]);
            terms_append(counts, *sum);
        }
    }
    return counts;
}

static bool is_tested_for_equality(const GPtrArray *comparisons, Term variable) {
    Term own = term_variable((Symbol){.variable = variable->symbol.variable}, variable->sort);
    for (guint i = 0; i < comparisons->len; i++) {
        Term comparison = terms_at(comparisons, i);
        if (comparison->kind == TERM_IS_ZERO && term_mentions(comparison, own)) {
            return true;
        }
    }
    return false;
}

/* What the whole program offers to each view. */
typedef struct {
    const Viewer *viewer;
    const GPtrArray *comparisons;
    const GPtrArray *progress_counts;
    bool has_cases;
} Stock;

/* Small values of a variable that looks like a mode or a turn, as cases and as values to avoid. */
static void add_cases_of(const Stock *stock, Term variable, Vocabulary *words) {
    const Variable *range = formula_declaration(stock->viewer->program, variable);
    if (range->high >= MAX_LISTED_VALUES && !is_tested_for_equality(stock->comparisons, variable)) {
        return;
    }
    for (Number value = MAX(range->low, 0); value <= MIN(range->high, MAX_LISTED_VALUES - 1);
         value++) {
        terms_add(words->conditions, term_equal(variable, term_integer(value)));
        terms_add(words->claims, term_not(term_equal(variable, term_integer(value))));
    }
    for (guint i = 0; i < words->quantities->len; i++) {
        if (!is_counter(stock->viewer, terms_at(words->quantities, i))) {
            terms_add(words->claims,
                      term_not(term_equal(variable, terms_at(words->quantities, i))));
        }
    }
}

static void add_integer(const Stock *stock, Term variable, Vocabulary *words) {
    add_order(words->claims, variable, term_integer(0));
    add_order(words->claims, variable, term_integer(1));
    if (!is_counter(stock->viewer, variable)) {
        add_orders(words->claims, variable, words->quantities);
        add_orders(words->claims, variable, stock->progress_counts);
        if (stock->has_cases) {
            add_cases_of(stock, variable, words);
        }
    }
    terms_append(words->quantities, variable);
}

static Vocabulary vocabulary_of(const Stock *stock, const GPtrArray *parameters,
                                const GPtrArray *tests) {
    Vocabulary words = {.quantities = g_ptr_array_new(),
                        .claims = g_ptr_array_new(),
                        .conditions = g_ptr_array_new(),
                        .ends = g_ptr_array_new(),
                        .wrapping = g_ptr_array_new()};
    terms_append(words.conditions, term_true());
    for (guint i = 0; i < parameters->len; i++) {
        Term variable = terms_at(parameters, i);
        if (variable->sort == SORT_INTEGER) {
            add_integer(stock, variable, &words);
        } else if (variable->sort == SORT_BOOLEAN) {
            terms_append(words.quantities, term_choice(variable, term_integer(1), term_integer(0)));
            add_both_ways(words.conditions, variable);
        }
    }
    for (guint i = 0; i < tests->len; i++) {
        add_both_ways(words.claims, terms_at(tests, i));
        add_both_ways(words.conditions, terms_at(tests, i));
        add_order(words.claims, terms_at(tests, i)->arguments[0], term_integer(0));
    }
    g_ptr_array_set_size(words.conditions,
                         stock->has_cases ? (gint)MIN(words.conditions->len, MAX_CONDITIONS) : 1);
    return words;
}

GArray *view_vocabularies(const Encoding *encoding, bool has_cases) {
    g_autoptr(GPtrArray) comparisons = comparisons_in(encoding->viewer->program);
    g_autoptr(GPtrArray) counts = progress_counts(encoding->viewer);
    Stock stock = {encoding->viewer, comparisons, counts, has_cases};
    GArray *vocabularies = vocabulary_list_new();
    for (guint i = 0; i < encoding->views->len; i++) {
        const GPtrArray *parameters = encoding->system->parameters->pdata[i];
        g_autoptr(GPtrArray) tests = tests_of(
            encoding->viewer, &g_array_index(encoding->views, View, i), parameters, comparisons);
        Vocabulary words = vocabulary_of(&stock, parameters, tests);
        g_array_append_val(vocabularies, words);
    }
    return vocabularies;
}
