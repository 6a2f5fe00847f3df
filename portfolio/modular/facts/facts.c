/* Storing facts, and adding one while keeping equalities solved. */
#include "portfolio/modular/facts/facts.h"

#include <string.h>

#include "portfolio/modular/facts/forms.h"

/* One new equality can set off others. A fact that would go deeper than this is dropped. */
enum { MAX_CASCADE = 24 };

uint64_t facts_work;

Facts *facts_new(const GArray *variables) {
    Facts *facts = g_new0(Facts, 1);
    facts->variables = variables;
    return facts;
}

Facts *facts_copy(const Facts *facts) {
    Facts *copy = g_memdup2(facts, sizeof *facts);
    copy->items = g_memdup2(facts->items, facts->count * sizeof(Fact));
    copy->capacity = facts->count;
    facts_work += 1 + facts->count / 8;
    return copy;
}

void facts_free(Facts *facts) {
    if (facts != NULL) {
        g_free(facts->items);
        g_free(facts);
    }
}

Term fact_formula(const Fact *fact) {
    if (fact_is_formula(fact)) {
        return fact->form;
    }
    return interval_is_point(fact->range)
               ? term_equal(fact->form, term_integer(fact->range.low))
               : term_within(fact->form, fact->range.low, fact->range.high);
}

bool facts_are_same(const Facts *first, const Facts *second) {
    bool are = first->count == second->count && first->is_contradictory == second->is_contradictory;
    for (uint32_t i = 0; are && i < first->count; i++) {
        are = first->items[i].form == second->items[i].form &&
              interval_is_same(first->items[i].range, second->items[i].range);
    }
    return are;
}

static uint32_t place_of(const Facts *facts, Term form) {
    uint32_t low = 0;
    uint32_t high = facts->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (facts->items[middle].form->id < form->id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const Fact *facts_find(const Facts *facts, Term form) {
    uint32_t place = place_of(facts, form);
    return place < facts->count && facts->items[place].form == form ? &facts->items[place] : NULL;
}

void facts_insert(Facts *facts, Fact fact) {
    uint32_t place = place_of(facts, fact.form);
    if (place == facts->count || facts->items[place].form != fact.form) {
        if (facts->count == facts->capacity) {
            facts->capacity += 4 + facts->capacity / 2;
            facts->items = g_renew(Fact, facts->items, facts->capacity);
        }
        memmove(&facts->items[place + 1], &facts->items[place],
                (facts->count++ - place) * sizeof(Fact));
    }
    facts->items[place] = fact;
}

void facts_remove(Facts *facts, Term form) {
    uint32_t place = place_of(facts, form);
    g_assert(place < facts->count && facts->items[place].form == form);
    memmove(&facts->items[place], &facts->items[place + 1],
            (--facts->count - place) * sizeof(Fact));
}

typedef bool (*Selector)(const Facts *facts, const Fact *fact, const void *context);

/* Moves the selected facts among those that meet `mask` into a new array; NULL if there are none.
 * The selector sees the facts as they were. */
static GArray *extract_if(Facts *facts, uint64_t mask, Selector select, const void *context) {
    GArray *taken = NULL;
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if ((fact->form->variable_mask & mask) != 0 && select(facts, fact, context)) {
            taken = taken == NULL ? g_array_new(FALSE, FALSE, sizeof(Fact)) : taken;
            g_array_append_val(taken, *fact);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0, next = 0; taken != NULL && i < facts->count; i++) {
        if (next < taken->len && g_array_index(taken, Fact, next).form == facts->items[i].form) {
            next++;
        } else {
            facts->items[kept++] = facts->items[i];
        }
    }
    facts->count -= taken == NULL ? 0 : taken->len;
    facts_work += 1 + facts->count / 16;
    return taken;
}

static bool mentions(G_GNUC_UNUSED const Facts *facts, const Fact *fact, const void *part) {
    return has_part(fact->form, part);
}

GArray *facts_extract(Facts *facts, Term part) {
    GArray *taken = extract_if(facts, part->variable_mask, mentions, part);
    return taken != NULL ? taken : g_array_new(FALSE, FALSE, sizeof(Fact));
}

/* Adds facts again, in their present normal form, and frees the array, which may be NULL. */
static void add_again(Facts *facts, GArray *taken) {
    static unsigned depth;
    if (taken == NULL) {
        return;
    }
    depth++;
    for (guint i = 0; i < taken->len && depth <= MAX_CASCADE; i++) {
        facts_add(facts, &g_array_index(taken, Fact, i));
    }
    depth--;
    g_array_unref(taken);
}

/* Short-lived atoms make the best pivots: the facts about the others are then free of them. */
static uint64_t pivot_rank(const Facts *facts, Term atom) {
    if (atom->kind != TERM_VARIABLE || is_any_index(atom)) {
        return atom->kind == TERM_SELECT ? 1 : 0;
    }
    if (is_index(atom)) {
        return UINT64_MAX;
    }
    Symbol symbol = atom->symbol;
    VariableKind kind = g_array_index(facts->variables, Variable, symbol.variable).kind;
    uint64_t lifetime = symbol.version != 0 ? 8 : 1 + (uint64_t)kind;
    return lifetime << 33U | (uint64_t)(symbol.owner != THREAD_NONE) << 32U | symbol.variable;
}

static bool is_nested_in_others(Term form, Term atom) {
    for (uint32_t i = 0; i < form_length(form); i++) {
        if (form_atom(form, i) != atom && has_part(form_atom(form, i), atom)) {
            return true;
        }
    }
    return false;
}

static Term choose_pivot(const Facts *facts, Term form) {
    Term best = form->kind == TERM_SUM ? NULL : form;
    uint64_t best_rank = 0;
    for (uint32_t i = 0; form->kind == TERM_SUM && i < form->arity; i++) {
        uint64_t rank = pivot_rank(facts, form->arguments[i]);
        if (rank > best_rank && magnitude(form->coefficients[i]) == 1 &&
            !is_nested_in_others(form, form->arguments[i])) {
            best = form->arguments[i];
            best_rank = rank;
        }
    }
    return best;
}

static void add_equality(Facts *facts, Term form, Term pivot, Number value) {
    Interval pivot_range = facts_estimate(facts, pivot);
    GArray *taken = extract_if(facts, pivot->variable_mask, mentions, pivot);
    facts_insert(facts, (Fact){form, pivot, interval_point(value)});
    facts_bound(facts, pivot, pivot_range);
    add_again(facts, taken);
}

static bool formula_simplifies(const Facts *facts, const Fact *fact,
                               G_GNUC_UNUSED const void *context) {
    if (!fact_is_formula(fact)) {
        return facts_resolve_atom(facts, fact->form);
    }
    /* The formula itself is known to hold, so look at its parts. */
    Term formula = fact->form;
    Term inner = formula->kind == TERM_NOT ? formula->arguments[0] : formula;
    if (inner->kind == TERM_IS_ZERO) {
        Interval range = facts_estimate(facts, inner->arguments[0]);
        Term choice = find_part(inner, TERM_CHOICE);
        return range.low >= 0 || range.high <= 0 ||
               (choice != NULL && term_is_constant(facts_normalise(facts, choice->arguments[0])));
    }
    for (uint32_t i = 0; i < inner->arity; i++) {
        if (facts_normalise(facts, inner->arguments[i]) != inner->arguments[i]) {
            return true;
        }
    }
    return false;
}

/* `range` is all that is known of the form, and `news` what has to be stored of it. */
static void store_bound(Facts *facts, Term form, Interval range, Interval news) {
    Term pivot = interval_is_point(range) ? choose_pivot(facts, form) : NULL;
    if (pivot != NULL) {
        add_equality(facts, form, pivot, range.low);
        return;
    }
    const Fact *before = facts_find(facts, form);
    news = before == NULL ? news : interval_meet(news, before->range);
    facts_insert(facts, (Fact){form, NULL, interval_is_point(range) ? range : news});
    add_again(facts, extract_if(facts, form->variable_mask, formula_simplifies, NULL));
}

/* Bounds on a choice can rule out one of its sides. */
static bool bound_choice(Facts *facts, Term choice, Interval range) {
    for (unsigned side = 1; side <= 2; side++) {
        if (interval_is_empty(
                interval_meet(facts_estimate(facts, choice->arguments[side]), range))) {
            facts_assume(facts, side == 1 ? term_not(choice->arguments[0]) : choice->arguments[0]);
            facts_bound(facts, choice->arguments[3 - side], range);
            return true;
        }
    }
    return false;
}

static void bound_normal(Facts *facts, Term term, Interval range) {
    Linear linear = linear_of(term);
    if (linear.form == NULL) {
        facts->is_contradictory |= !interval_contains(range, linear.constant);
        return;
    }
    Term form = linear.form;
    range = linear_solve(linear, range);
    Interval known = facts_estimate(facts, form);
    Interval both = interval_meet(known, range);
    if (interval_is_empty(both)) {
        facts->is_contradictory = true;
        return;
    }
    Interval news = {both.low > known.low ? both.low : NUMBER_MIN,
                     both.high < known.high ? both.high : NUMBER_MAX};
    if (interval_is_everything(news) || !form_is_modest(form) ||
        (form->kind == TERM_CHOICE && bound_choice(facts, form, both))) {
        return;
    }
    store_bound(facts, form, both, news);
}

void facts_bound(Facts *facts, Term term, Interval range) {
    if (!facts->is_contradictory && !interval_is_everything(range)) {
        bound_normal(facts, facts_normalise(facts, term), range);
    }
}

/* Whether a term that is not 0 lies on one side of it; if so, that is assumed. */
static bool assume_sign(Facts *facts, Term term) {
    Interval range = facts_estimate(facts, term);
    if (range.low >= 0) {
        bound_normal(facts, term, (Interval){1, NUMBER_MAX});
    } else if (range.high <= 0) {
        bound_normal(facts, term, (Interval){NUMBER_MIN, -1});
    }
    return range.low >= 0 || range.high <= 0;
}

static void assume_normal(Facts *facts, Term formula) {
    if (term_is_constant(formula)) {
        facts->is_contradictory |= term_is_false(formula);
    } else if (formula->kind == TERM_AND) {
        for (uint32_t i = 0; i < formula->arity; i++) {
            facts_assume(facts, formula->arguments[i]);
        }
    } else if (formula->kind == TERM_IS_ZERO) {
        bound_normal(facts, formula->arguments[0], interval_point(0));
    } else if (formula->kind == TERM_AT_MOST_ZERO) {
        bound_normal(facts, formula->arguments[0], (Interval){NUMBER_MIN, 0});
    } else if (formula->kind != TERM_NOT || formula->arguments[0]->kind != TERM_IS_ZERO ||
               !assume_sign(facts, formula->arguments[0]->arguments[0])) {
        facts_insert(facts, (Fact){.form = formula});
        add_again(facts, extract_if(facts, formula->variable_mask, formula_simplifies, NULL));
    }
}

void facts_assume(Facts *facts, Term formula) {
    if (!facts->is_contradictory) {
        assume_normal(facts, facts_normalise(facts, formula));
    }
}

void facts_add(Facts *facts, const Fact *fact) {
    if (fact_is_formula(fact)) {
        facts_assume(facts, fact->form);
    } else {
        facts_bound(facts, fact->form, fact->range);
    }
}

void facts_add_within(Facts *facts, const Facts *others, uint64_t mask) {
    facts->is_contradictory |= others->is_contradictory;
    for (uint32_t i = 0; i < others->count; i++) {
        const Fact *fact = &others->items[i];
        if ((fact->form->variable_mask & mask) == 0) {
            continue;
        }
        const Fact *own = facts_find(facts, fact->form);
        if (own == NULL || !interval_includes(fact->range, own->range)) {
            facts_add(facts, fact);
        }
    }
}

void facts_add_all(Facts *facts, const Facts *others) {
    facts_add_within(facts, others, UINT64_MAX);
}

typedef struct {
    TermReplacer rename;
    void *context;
} Renaming;

static bool is_renamed(G_GNUC_UNUSED const Facts *facts, const Fact *fact, const void *context) {
    const Renaming *renaming = context;
    for (const Term *variable = variables_of(fact->form); *variable != NULL; variable++) {
        if (renaming->rename(*variable, renaming->context) != NULL) {
            return true;
        }
    }
    return false;
}

void facts_rename(Facts *facts, uint64_t mask, TermReplacer rename, void *context) {
    g_autoptr(GArray) taken = extract_if(facts, mask, is_renamed, &(Renaming){rename, context});
    for (guint i = 0; taken != NULL && i < taken->len; i++) {
        Fact fact = g_array_index(taken, Fact, i);
        fact.form = term_substitute(fact.form, rename, context);
        if (!fact_is_formula(&fact)) {
            Linear linear = linear_of(fact.form);
            if (linear.form == NULL) {
                continue;
            }
            fact.form = linear.form;
            fact.range = linear_solve(linear, fact.range);
            fact.pivot = fact.pivot == NULL ? NULL : term_substitute(fact.pivot, rename, context);
            fact.pivot =
                magnitude(form_coefficient_of(fact.form, fact.pivot)) == 1 ? fact.pivot : NULL;
        }
        facts_insert(facts, fact);
    }
}

void facts_collect_variables(const Facts *facts, GPtrArray *variables) {
    static Memo seen;
    uint32_t walk = memo_start(&seen);
    for (guint i = 0; i < variables->len; i++) {
        memo_keep(&seen, walk, variables->pdata[i], "");
    }
    for (uint32_t i = 0; i < facts->count; i++) {
        for (const Term *each = variables_of(facts->items[i].form); *each != NULL; each++) {
            if (!is_any_index(*each) && memo_find(&seen, walk, *each) == NULL) {
                memo_keep(&seen, walk, *each, "");
                g_ptr_array_add(variables, (gpointer)*each);
            }
        }
    }
}
