#include "portfolio/invariants/vocabulary.h"

#include "portfolio/invariants/danger.h"
#include "portfolio/invariants/stock.h"
#include "shared/simplify/valuation.h"
#include "shared/solver/work.h"

enum {
    MAX_QUANTITIES = 48,
    MAX_CLAIMS = 1200,
    MAX_CONDITIONS = 48,
    MAX_WORD_SIZE = 24,
    MAX_HINT_SIZE = 60,
};

/* Adds the words up to that size that mention only live variables. */
static void add_within(GPtrArray *chosen, const GPtrArray *words, const GPtrArray *live,
                       size_t size) {
    g_autoptr(GPtrArray) variables = g_ptr_array_copy((GPtrArray *)live, NULL, NULL);
    for (guint i = 0; i < words->len; i++) {
        Term word = terms_at(words, i);
        term_collect_variables(word, variables);
        if (variables->len == live->len && sort_dimensions(word->sort) == 0 &&
            !term_is_constant(word) && term_size(word) <= size) {
            terms_add(chosen, word);
        }
        g_ptr_array_set_size(variables, (gint)live->len);
    }
}

static void add_meaningful(GPtrArray *chosen, const GPtrArray *words, const GPtrArray *live) {
    add_within(chosen, words, live, MAX_WORD_SIZE);
}

/* Later quantities are expressed by earlier ones, so the plainest come first. */
static GPtrArray *choose_quantities(const Stock *stock, const GPtrArray *live) {
    GPtrArray *quantities = g_ptr_array_new();
    add_meaningful(quantities, stock->counters, live);
    if (stock->level == GUESS_NONLINEAR) {
        for (guint i = 0; i < live->len; i++) {
            if (!terms_have(stock->sums, terms_at(live, i)) &&
                terms_at(live, i)->sort == SORT_INTEGER) {
                terms_add(quantities, terms_at(live, i));
            }
        }
        add_meaningful(quantities, stock->products, live);
    }
    add_meaningful(quantities, live, live);
    if (stock->level >= GUESS_NONLINEAR) {
        add_meaningful(quantities, stock->remainders, live);
    }
    add_meaningful(quantities, stock->reads, live);
    g_ptr_array_set_size(quantities, (gint)MIN(quantities->len, MAX_QUANTITIES));
    return quantities;
}

static void make_integers(GPtrArray *quantities) {
    for (guint i = 0; i < quantities->len; i++) {
        if (terms_at(quantities, i)->sort == SORT_BOOLEAN) {
            quantities->pdata[i] =
                (gpointer)term_choice(terms_at(quantities, i), term_integer(1), term_integer(0));
        }
    }
}

/* Bounds from both sides, at 0 and next to it. */
static void add_bounds(GPtrArray *claims, Term sum) {
    for (int bound = -1; bound <= 1; bound++) {
        terms_add(claims, term_at_most(sum, term_integer(bound)));
        terms_add(claims, term_at_most(term_integer(bound), sum));
    }
}

static void add_differences(GPtrArray *claims, const GPtrArray *quantities) {
    for (guint i = 0; i < quantities->len; i++) {
        for (guint j = 0; j < i && claims->len < MAX_CLAIMS; j++) {
            Term left = terms_at(quantities, i);
            Term right = terms_at(quantities, j);
            if (left->kind != TERM_PRODUCT && right->kind != TERM_PRODUCT) {
                add_bounds(claims, term_subtract(left, right));
            }
        }
    }
}

static GPtrArray *choose_claims(const Stock *stock, const GPtrArray *live,
                                const GPtrArray *quantities) {
    GPtrArray *claims = g_ptr_array_new();
    add_meaningful(claims, stock->results, live);
    if (stock->flow->hints != NULL) {
        add_within(claims, stock->flow->hints, live, MAX_HINT_SIZE);
    }
    g_autoptr(GPtrArray) comparisons = g_ptr_array_new();
    add_meaningful(comparisons, stock->comparisons, live);
    for (guint i = 0; i < comparisons->len; i++) {
        Term comparison = terms_at(comparisons, i);
        terms_add(claims, comparison);
        terms_add(claims, term_not(comparison));
        add_bounds(claims, comparison->arguments[0]);
    }
    for (guint i = 0; i < quantities->len; i++) {
        if (terms_at(quantities, i)->kind == TERM_VARIABLE) {
            add_bounds(claims, terms_at(quantities, i));
        }
    }
    if (stock->level == GUESS_RELATIONAL) {
        add_differences(claims, quantities);
    } else if (stock->level == GUESS_CONDITIONAL) {
        g_autoptr(GPtrArray) counters = g_ptr_array_new();
        add_meaningful(counters, stock->counters, live);
        add_differences(claims, counters);
    }
    return claims;
}

/* Whether a counter has reached or passed a cell that is read at a fixed place. */
static void add_progress_tests(const Stock *stock, GPtrArray *tests) {
    for (guint i = 0; i < stock->places->len; i++) {
        for (guint j = 0; j < stock->counters->len; j++) {
            terms_add(tests, term_less(terms_at(stock->places, i), terms_at(stock->counters, j)));
            terms_add(tests,
                      term_at_most(terms_at(stock->places, i), terms_at(stock->counters, j)));
        }
    }
}

/* Whether it asks if a variable has a certain value, as a state machine does. */
static bool tests_mode(Term comparison) {
    return comparison->kind == TERM_IS_ZERO &&
           sum_without_constant(comparison->arguments[0])->kind == TERM_VARIABLE;
}

static GPtrArray *choose_conditions(const Stock *stock, const GPtrArray *live) {
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    for (guint i = 0; i < live->len; i++) {
        Term variable = terms_at(live, i);
        if (variable->sort == SORT_BOOLEAN) {
            terms_add(offered, variable);
        } else if (terms_have(stock->counters, variable) ||
                   variable_is_flag(stock->flow->program, variable)) {
            terms_add(offered, term_at_most(variable, term_integer(0)));
        }
    }
    for (guint i = 0; i < stock->remainders->len; i++) {
        terms_add(offered, term_equal(terms_at(stock->remainders, i), term_integer(0)));
    }
    add_progress_tests(stock, offered);
    for (guint i = 0; i < stock->comparisons->len; i++) {
        if (stock->level == GUESS_RELATIONAL || tests_mode(terms_at(stock->comparisons, i))) {
            terms_add(offered, terms_at(stock->comparisons, i));
        }
    }
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    add_meaningful(tests, offered, live);
    GPtrArray *conditions = g_ptr_array_new();
    terms_append(conditions, term_true());
    bool has_cases = stock->level == GUESS_CONDITIONAL || stock->level == GUESS_RELATIONAL;
    for (guint i = 0; has_cases && i < tests->len && conditions->len < MAX_CONDITIONS; i++) {
        terms_add(conditions, terms_at(tests, i));
        terms_add(conditions, term_not(terms_at(tests, i)));
    }
    return conditions;
}

static void add_danger_claims(const Flow *flow, uint32_t node, const GPtrArray *dangers,
                              GPtrArray *claims) {
    g_autoptr(GPtrArray) repeats = g_ptr_array_new();
    for (guint i = 0; i < flow->arcs->len; i++) {
        const Arc *arc = flow_arc(flow, i);
        if (arc->from == node && arc->to == node) {
            terms_add_all(repeats, arc->effect->guards);
        }
    }
    for (guint i = 0; i < dangers->len; i++) {
        add_claims_against(dangers->pdata[i], repeats, claims);
    }
}

static void add_segments(const Stock *stock, const GPtrArray *live, Term any_index,
                         Vocabulary *vocabulary) {
    g_autoptr(GPtrArray) known = g_ptr_array_copy((GPtrArray *)live, NULL, NULL);
    terms_append(known, any_index);
    add_meaningful(vocabulary->quantities, stock->segments.cells, known);
    add_meaningful(vocabulary->conditions, stock->segments.ranges, known);
    add_meaningful(vocabulary->ends, stock->segments.ends, live);
    terms_append(vocabulary->ends, term_integer(1));
    vocabulary->any_index = any_index;
}

static void clear_vocabulary(gpointer element) {
    Vocabulary *vocabulary = element;
    g_ptr_array_unref(vocabulary->quantities);
    g_ptr_array_unref(vocabulary->claims);
    g_ptr_array_unref(vocabulary->conditions);
    g_ptr_array_unref(vocabulary->ends);
    g_ptr_array_unref(vocabulary->wrapping);
}

GArray *vocabulary_list_new(void) {
    GArray *vocabularies = g_array_new(false, false, sizeof(Vocabulary));
    g_array_set_clear_func(vocabularies, clear_vocabulary);
    return vocabularies;
}

static Vocabulary choose_words(const Stock *stock, const GPtrArray *live, Term any_index) {
    Vocabulary vocabulary = {.quantities = choose_quantities(stock, live),
                             .conditions = choose_conditions(stock, live),
                             .ends = g_ptr_array_new(),
                             .wrapping = g_ptr_array_ref(stock->wrapping),
                             .wrap_width = stock->wrap_width};
    make_integers(vocabulary.quantities);
    vocabulary.claims = choose_claims(stock, live, vocabulary.quantities);
    if (stock->level == GUESS_UNIVERSAL) {
        add_segments(stock, live, any_index, &vocabulary);
        make_integers(vocabulary.quantities);
    }
    return vocabulary;
}

static Interval declared_range(VariableId id, const void *program) {
    const Variable *variable = program_variable(program, id);
    return sort_leaf(variable->sort) == SORT_BOOLEAN ? (Interval){0, 1}
                                                     : (Interval){variable->low, variable->high};
}

/* Leaves out what the variables' ranges decide. */
static void simplify_claims(const Program *program, GArray *vocabularies) {
    Valuation *valuation = valuation_new(declared_range, program);
    for (guint node = 0; node < vocabularies->len; node++) {
        Vocabulary *vocabulary = &g_array_index(vocabularies, Vocabulary, node);
        g_autoptr(GPtrArray) claims = g_steal_pointer(&vocabulary->claims);
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        vocabulary->claims = g_ptr_array_new();
        work_add((uint64_t)claims->len * WORK_OF_CANDIDATE);
        for (guint i = 0; i < claims->len; i++) {
            Term claim = valuation_simplify(valuation, terms_at(claims, i));
            if (!term_is_constant(claim) && g_hash_table_add(seen, (gpointer)claim)) {
                terms_append(vocabulary->claims, claim);
            }
        }
    }
    valuation_free(valuation);
}

GArray *vocabularies_new(const Flow *flow, GuessLevel level, Term any_index) {
    g_autoptr(GPtrArray) live = flow_live_variables(flow);
    g_autoptr(Stock) stock = stock_new(flow, live, level, any_index);
    if (stock == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) dangers = flow_dangers(flow);
    GArray *vocabularies = vocabulary_list_new();
    for (uint32_t node = 0; node < flow->node_count; node++) {
        Vocabulary vocabulary = choose_words(stock, live->pdata[node], any_index);
        add_danger_claims(flow, node, dangers->pdata[node], vocabulary.claims);
        g_array_append_val(vocabularies, vocabulary);
    }
    simplify_claims(flow->program, vocabularies);
    return vocabularies;
}
