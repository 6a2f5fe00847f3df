#include "portfolio/invariants/vocabulary.h"

#include "portfolio/invariants/danger.h"
#include "portfolio/invariants/segment.h"
#include "shared/simplify/valuation.h"

enum {
    MAX_QUANTITIES = 48,
    MAX_CLAIMS = 1200,
    MAX_CONDITIONS = 48,
    MAX_STRIDE = 16,
    MAX_WORD_SIZE = 24,
    MAX_HINT_SIZE = 60,
    SMALL_CONSTANT = 1 << 24, /* a comparison with a larger one is about a type's range */
};

/* What the whole flow offers; each node takes the words that mean something there. */
typedef struct {
    const Flow *flow;
    GuessLevel level;
    GPtrArray *comparisons; /* that the code makes */
    GPtrArray *results;     /* what an arc leaves known */
    GPtrArray *reads;
    GPtrArray *places;     /* variables that pick a cell, and are no counters */
    GPtrArray *counters;   /* variables that a loop changes by a constant */
    GPtrArray *increments; /* other terms that a loop adds to a variable */
    GPtrArray *sums;       /* the variables that those are added to */
    GPtrArray *flags;      /* variables of two values that a loop turns over */
    GPtrArray *wrapping;
    GPtrArray *products;
    GPtrArray *remainders;
    Segments segments;
    unsigned wrap_width;
} Stock;

static bool is_small(Number constant) { return ABS(constant) < SMALL_CONSTANT; }

static void take_subterm(Term term, void *context) {
    Stock *stock = context;
    if (term->kind == TERM_IS_ZERO || term->kind == TERM_AT_MOST_ZERO) {
        if (is_small(sum_constant(term->arguments[0]))) {
            terms_add(stock->comparisons, term);
        }
    } else if (term->kind == TERM_SELECT && sort_dimensions(term->sort) == 0) {
        terms_add(stock->reads, term);
    } else if (term->kind == TERM_PRODUCT) {
        terms_add(stock->products, term);
    } else if (term->kind == TERM_MOD) {
        terms_add(stock->remainders, term);
    }
}

static bool is_flag(const Program *program, Term variable) {
    const Variable *range = formula_declaration(program, variable);
    return variable->sort == SORT_BOOLEAN ||
           (variable->sort == SORT_INTEGER && range->low == 0 && range->high == 1);
}

/* Whether the arc gives a flag the other value. */
static bool turns_over(const Effect *effect, Term flag) {
    Term is_set = flag->sort == SORT_BOOLEAN ? flag : term_not(term_equal(flag, term_integer(0)));
    Term after = effect_apply(effect, is_set);
    return after != is_set &&
           (after == term_not(is_set) ||
            (term_is_constant(after) &&
             terms_have(effect->guards, term_is_true(after) ? term_not(is_set) : is_set)));
}

static void take_change(Stock *stock, Term variable, Term value) {
    while (value->kind == TERM_STORE) {
        value = value->arguments[2];
    }
    if (value->kind == TERM_WRAP && value->width >= 32) {
        stock->wrap_width =
            stock->wrap_width == 0 ? value->width : MIN(stock->wrap_width, value->width);
        terms_add(stock->wrapping, variable);
    }
    value = value->kind == TERM_WRAP ? value->arguments[0] : value;
    if (value->kind != TERM_SUM || sum_coefficient(value, variable) != 1) {
        return;
    }
    if (value->arity == 1) {
        terms_add(stock->counters, variable);
        if (ABS(value->value) > 1 && ABS(value->value) <= MAX_STRIDE) {
            terms_add(stock->remainders, term_mod(variable, term_integer(ABS(value->value))));
        }
    }
    for (uint32_t i = 0; i < value->arity; i++) {
        if (value->arguments[i] != variable && value->arguments[i]->kind == TERM_VARIABLE) {
            terms_add(stock->increments, value->arguments[i]);
            terms_add(stock->sums, variable);
        }
    }
}

static void take_results(Stock *stock, const Effect *effect, const GPtrArray *live_after) {
    g_autoptr(GPtrArray) results = effect_results(stock->flow->program, effect, live_after);
    for (guint i = 0; i < results->len; i++) {
        terms_add(stock->results, terms_at(results, i));
        terms_add_subterms(stock->reads, terms_at(results, i), TERM_SELECT);
    }
}

static void take_arc(Stock *stock, const Arc *arc, const GPtrArray *live_after) {
    for (guint i = 0; i < arc->effect->guards->len; i++) {
        term_walk(terms_at(arc->effect->guards, i), NULL, take_subterm, stock);
    }
    for (guint i = 0; i < live_after->len; i++) {
        Term variable = terms_at(live_after, i);
        Term value = effect_apply(arc->effect, variable);
        term_walk(value, NULL, take_subterm, stock);
        take_change(stock, variable, value);
        if (is_flag(stock->flow->program, variable) && turns_over(arc->effect, variable)) {
            terms_add(stock->flags, variable);
        }
    }
    take_results(stock, arc->effect, live_after);
}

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

/* The counters, and the variables that they are compared with. */
static GPtrArray *round_counts(const Stock *stock) {
    GPtrArray *counts = g_ptr_array_copy(stock->counters, NULL, NULL);
    for (guint i = 0; i < stock->comparisons->len; i++) {
        Term sum = terms_at(stock->comparisons, i)->arguments[0];
        for (guint j = 0; j < stock->counters->len; j++) {
            if (sum_coefficient(sum, terms_at(stock->counters, j)) != 0) {
                term_collect_variables(sum, counts);
            }
        }
    }
    return counts;
}

/* A sum that grows by `c` in each round is a multiple of `c` by the number of rounds. */
static void add_products(Stock *stock) {
    g_autoptr(GPtrArray) counts = round_counts(stock);
    for (guint i = 0; i < stock->increments->len; i++) {
        Term increment = terms_at(stock->increments, i);
        for (guint j = 0; j < counts->len && !terms_have(stock->sums, increment); j++) {
            if (terms_at(counts, j)->sort == SORT_INTEGER) {
                terms_add(stock->products, term_multiply(terms_at(counts, j), increment));
            }
        }
    }
}

/* A flag that a loop turns over follows the parity of a counter. */
static void add_parities(Stock *stock) {
    for (guint i = 0; stock->flags->len > 0 && i < stock->counters->len; i++) {
        terms_add(stock->remainders, term_mod(terms_at(stock->counters, i), term_integer(2)));
    }
}

static void find_places(Stock *stock) {
    for (guint i = 0; i < stock->reads->len; i++) {
        Term index = terms_at(stock->reads, i)->arguments[1];
        index = index->kind == TERM_SUM && index->arity == 1 ? index->arguments[0] : index;
        if (index->kind == TERM_VARIABLE && !terms_have(stock->counters, index) &&
            !formula_is_transient(stock->flow->program, index)) {
            terms_add(stock->places, index);
        }
    }
}

/* What a round has made true of the cell behind a counter may stay true of a cell at a fixed place.
 */
static void add_results_at_places(Stock *stock) {
    for (guint i = 0, count = stock->results->len; i < count; i++) {
        Term result = terms_at(stock->results, i);
        g_autoptr(GPtrArray) reads = g_ptr_array_new();
        terms_add_subterms(reads, result, TERM_SELECT);
        for (guint j = 0; reads->len > 0 && j < stock->counters->len * stock->places->len; j++) {
            Term behind =
                term_add(terms_at(stock->places, j % stock->places->len), term_integer(1));
            terms_add(
                stock->results,
                formula_replace(result, terms_at(stock->counters, j / stock->places->len), behind));
        }
    }
}

/* False if the level has nothing to add to those before it. */
static bool add_words_of_level(Stock *stock, Term any_index) {
    add_parities(stock);
    if (stock->level == GUESS_CONDITIONAL || stock->level == GUESS_RELATIONAL) {
        find_places(stock);
        add_results_at_places(stock);
    }
    if (stock->level == GUESS_NONLINEAR) {
        add_products(stock);
        return stock->products->len + stock->remainders->len > 0;
    }
    if (stock->level == GUESS_UNIVERSAL && any_index != NULL) {
        g_autoptr(GPtrArray) facts = g_ptr_array_copy(stock->comparisons, NULL, NULL);
        terms_add_all(facts, stock->results);
        segments_find(stock->flow, any_index, stock->reads, stock->counters, facts,
                      &stock->segments);
    }
    return stock->level != GUESS_UNIVERSAL || stock->segments.ranges->len > 0;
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
                   is_flag(stock->flow->program, variable)) {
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
        for (guint i = 0; i < claims->len; i++) {
            Term claim = valuation_simplify(valuation, terms_at(claims, i));
            if (!term_is_constant(claim) && g_hash_table_add(seen, (gpointer)claim)) {
                terms_append(vocabulary->claims, claim);
            }
        }
    }
    valuation_free(valuation);
}

static GPtrArray *add_list(GPtrArray *lists) {
    g_ptr_array_add(lists, g_ptr_array_new());
    return lists->pdata[lists->len - 1];
}

GArray *vocabularies_new(const Flow *flow, GuessLevel level, Term any_index) {
    g_autoptr(GPtrArray) live = flow_live_variables(flow);
    g_autoptr(GPtrArray) lists = term_lists_new(0);
    Stock stock = {flow,
                   level,
                   .comparisons = add_list(lists),
                   .results = add_list(lists),
                   .reads = add_list(lists),
                   .places = add_list(lists),
                   .counters = add_list(lists),
                   .increments = add_list(lists),
                   .sums = add_list(lists),
                   .flags = add_list(lists),
                   .wrapping = add_list(lists),
                   .products = add_list(lists),
                   .remainders = add_list(lists),
                   .segments = {add_list(lists), add_list(lists), add_list(lists)}};
    for (guint i = 0; i < flow->arcs->len; i++) {
        take_arc(&stock, flow_arc(flow, i), live->pdata[flow_arc(flow, i)->to]);
    }
    if (!add_words_of_level(&stock, any_index)) {
        return NULL;
    }
    g_autoptr(GPtrArray) dangers = flow_dangers(flow);
    GArray *vocabularies = g_array_new(false, false, sizeof(Vocabulary));
    g_array_set_clear_func(vocabularies, clear_vocabulary);
    for (uint32_t node = 0; node < flow->node_count; node++) {
        Vocabulary vocabulary = choose_words(&stock, live->pdata[node], any_index);
        add_danger_claims(flow, node, dangers->pdata[node], vocabulary.claims);
        g_array_append_val(vocabularies, vocabulary);
    }
    simplify_claims(flow->program, vocabularies);
    return vocabularies;
}
