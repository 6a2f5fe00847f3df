#include "portfolio/invariants/stock.h"

enum {
    MAX_STRIDE = 16,
    SMALL_CONSTANT = 1 << 24, /* a comparison with a larger one is about a type's range */
};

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

bool variable_is_flag(const Program *program, Term variable) {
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
        if (variable_is_flag(stock->flow->program, variable) && turns_over(arc->effect, variable)) {
            terms_add(stock->flags, variable);
        }
    }
    take_results(stock, arc->effect, live_after);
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

static GPtrArray *add_list(GPtrArray *lists) {
    g_ptr_array_add(lists, g_ptr_array_new());
    return lists->pdata[lists->len - 1];
}

Stock *stock_new(const Flow *flow, const GPtrArray *live, GuessLevel level, Term any_index) {
    GPtrArray *lists = term_lists_new(0);
    g_autoptr(Stock) stock = g_new(Stock, 1);
    *stock = (Stock){.flow = flow,
                     .level = level,
                     .lists = lists,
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
        take_arc(stock, flow_arc(flow, i), live->pdata[flow_arc(flow, i)->to]);
    }
    return add_words_of_level(stock, any_index) ? g_steal_pointer(&stock) : NULL;
}

void stock_free(Stock *stock) {
    g_ptr_array_unref(stock->lists);
    g_free(stock);
}
