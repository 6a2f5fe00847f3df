#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/facts/join.h"

enum { MAX_PER_FORM = 12, MAX_RELATIONS = 256, MAX_GUESSES = 32, MAX_STRIDE = 64 };

struct Thresholds {
    GHashTable *by_form; /* Term -> GArray of Number */
    GPtrArray *relations;
    GPtrArray *guesses;
};

Thresholds *thresholds_new(void) {
    Thresholds *thresholds = g_new(Thresholds, 1);
    thresholds->by_form = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    thresholds->relations = g_ptr_array_new();
    thresholds->guesses = g_ptr_array_new();
    return thresholds;
}

void thresholds_free(Thresholds *thresholds) {
    g_hash_table_unref(thresholds->by_form);
    g_ptr_array_unref(thresholds->relations);
    g_ptr_array_unref(thresholds->guesses);
    g_free(thresholds);
}

const GPtrArray *thresholds_relations(const Thresholds *thresholds) {
    return thresholds->relations;
}

const GPtrArray *thresholds_guesses(const Thresholds *thresholds) { return thresholds->guesses; }

bool thresholds_add_guess(Thresholds *thresholds, Term formula) {
    bool is_new = thresholds->guesses->len < MAX_GUESSES &&
                  !g_ptr_array_find(thresholds->guesses, formula, NULL);
    if (is_new) {
        g_ptr_array_add(thresholds->guesses, (gpointer)formula);
    }
    return is_new;
}

static bool holds(const GArray *values, Number value) {
    for (guint i = 0; values != NULL && i < values->len; i++) {
        if (g_array_index(values, Number, i) == value) {
            return true;
        }
    }
    return false;
}

static void add(Thresholds *thresholds, Term form, Number value) {
    GArray *values = g_hash_table_lookup(thresholds->by_form, form);
    if (values == NULL) {
        values = g_array_new(FALSE, FALSE, sizeof(Number));
        g_hash_table_insert(thresholds->by_form, (gpointer)form, values);
        if (form->kind == TERM_SUM && thresholds->relations->len < MAX_RELATIONS) {
            g_ptr_array_add(thresholds->relations, (gpointer)form);
        }
    }
    if (values->len < MAX_PER_FORM && !holds(values, value)) {
        g_array_append_val(values, value);
    }
}

static void learn_comparison(Thresholds *thresholds, Term term, bool is_equality) {
    Linear linear = linear_of(term);
    if (linear.form == NULL || !form_is_modest(linear.form)) {
        return;
    }
    /* The last value of the form on each side of the comparison. */
    for (Number side = is_equality ? -1 : 0; side <= 0; side++) {
        Interval below = linear_solve(linear, (Interval){NUMBER_MIN, side});
        Number last = linear.factor > 0 ? below.high : below.low - 1;
        if (magnitude(last) < NUMBER_MAX / 2) {
            add(thresholds, linear.form, last);
            add(thresholds, linear.form, last + 1);
        }
    }
}

void thresholds_learn(Thresholds *thresholds, const Facts *facts, Term formula) {
    if (formula->kind == TERM_IS_ZERO || formula->kind == TERM_AT_MOST_ZERO) {
        bool is_equality = formula->kind == TERM_IS_ZERO;
        learn_comparison(thresholds, facts_normalise(facts, formula->arguments[0]), is_equality);
        learn_comparison(thresholds, formula->arguments[0], is_equality);
    } else if (formula->kind == TERM_NOT || formula->kind == TERM_AND || formula->kind == TERM_OR) {
        for (uint32_t i = 0; i < formula->arity; i++) {
            thresholds_learn(thresholds, facts, formula->arguments[i]);
        }
    }
}

Number thresholds_widen(const Thresholds *thresholds, Term form, Number before, Number after) {
    bool rises = after > before;
    Number best = rises ? NUMBER_MAX : NUMBER_MIN;
    if (after == best) {
        return best;
    }
    const GArray *values = g_hash_table_lookup(thresholds->by_form, form);
    /* A counter with a stride overshoots its limit by a little. */
    if (holds(values, before) && magnitude(after - before) <= MAX_STRIDE) {
        return after;
    }
    for (guint i = 0; values != NULL && i < values->len; i++) {
        Number value = g_array_index(values, Number, i);
        if (rises ? value >= after && value < best : value <= after && value > best) {
            best = value;
        }
    }
    return best;
}
