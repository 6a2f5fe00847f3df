#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/guess.h"
#include "portfolio/ranking/support.h"

enum { MAX_CANDIDATES = 600, MAX_DEPTH = 8, MAX_CHOICE_DEPTH = 4, MAX_PAIRED_CHANGES = 24 };

static void add_candidate(GPtrArray *pool, Term formula) {
    if (pool->len < MAX_CANDIDATES && !term_is_constant(formula) && formula->depth <= MAX_DEPTH &&
        !term_has_input(formula)) {
        terms_add(pool, formula);
    }
}

static void add_signs(GPtrArray *pool, Term term) {
    add_candidate(pool, term_not(term_equal(term, term_integer(0))));
    for (Number bound = -1; bound <= 0; bound++) {
        Term is_low = term_at_most(term, term_integer(bound));
        add_candidate(pool, is_low);
        add_candidate(pool, term_not(is_low));
    }
}

/* A loop that runs while a test holds often ends one step beyond it. */
static void collect_test(Term term, void *pool) {
    if (!term_is_test(term)) {
        return;
    }
    add_candidate(pool, term);
    add_candidate(pool, term_not(term));
    if (term->kind != TERM_VARIABLE) {
        add_signs(pool, term->arguments[0]);
        add_candidate(pool, term_at_most(term->arguments[0], term_integer(1)));
    }
}

/* The term, with each input that the link stores replaced by the variable that holds it then. */
static Term afterwards(const Link *link, Term term) {
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < link->change_count; i++) {
        Change change = link->changes[i];
        bool is_sum = change.value->kind == TERM_SUM;
        Term stored =
            is_sum && change.value->arity == 1 ? change.value->arguments[0] : change.value;
        Number factor = is_sum ? sum_coefficient(change.value, stored) : 1;
        if (stored->kind == TERM_VARIABLE && ABS(factor) == 1 &&
            !(is_sum && g_hash_table_contains(values, stored))) {
            Term value = is_sum
                             ? term_scale(factor, term_subtract(change.variable,
                                                                term_integer(change.value->value)))
                             : change.variable;
            g_hash_table_insert(values, (gpointer)stored, (gpointer)value);
        }
    }
    return formula_substitute(term, values);
}

static Term is_among(Term variable, Term choice, unsigned depth) {
    if (choice->kind != TERM_CHOICE || depth == MAX_CHOICE_DEPTH) {
        return term_is_constant(choice) ? term_equal(variable, choice) : term_true();
    }
    return term_or(is_among(variable, choice->arguments[1], depth + 1),
                   is_among(variable, choice->arguments[2], depth + 1));
}

/* A table keeps what was put into it. */
static void add_cells(GPtrArray *pool, Change change) {
    for (Term array = change.value; array->kind == TERM_STORE; array = array->arguments[0]) {
        if (term_is_constant(array->arguments[2])) {
            add_candidate(pool, term_equal(term_select(change.variable, array->arguments[1]),
                                           array->arguments[2]));
        }
    }
}

static void add_changes(GPtrArray *pool, const Link *link) {
    for (uint32_t i = 0; i < link->change_count; i++) {
        Change change = link->changes[i];
        if (change.variable->sort != SORT_INTEGER) {
            add_cells(pool, change);
            continue;
        }
        add_signs(pool, change.variable);
        if (change.value->kind == TERM_CHOICE) {
            add_candidate(pool, is_among(change.variable, change.value, 0));
        }
        Term value = term_has_input(change.value) ? afterwards(link, change.value) : change.value;
        if (!term_mentions(value, change.variable)) {
            add_candidate(pool, term_at_most(change.variable, value));
            add_candidate(pool, term_at_most(value, change.variable));
        }
        for (uint32_t j = 0; j < MIN(i, MAX_PAIRED_CHANGES); j++) {
            Change other = link->changes[j];
            Term gap = other.variable->sort == SORT_INTEGER
                           ? term_subtract(change.value, other.value)
                           : NULL;
            if (gap != NULL && term_is_constant(gap) && !term_is_constant(change.value)) {
                Term difference = term_subtract(change.variable, other.variable);
                add_candidate(pool, term_at_most(difference, gap));
                add_candidate(pool, term_at_most(gap, difference));
            }
        }
    }
}

/* A counter that moves in strides keeps its remainder. */
static void add_remainders(GPtrArray *pool, const Link *link) {
    for (uint32_t i = 0; i < link->change_count; i++) {
        Change change = link->changes[i];
        Term sum = change.value->kind == TERM_WRAP ? change.value->arguments[0] : change.value;
        Term stride = sum->sort == SORT_INTEGER ? term_subtract(sum, change.variable) : sum;
        bool is_stride = sum->sort == SORT_INTEGER && term_is_constant(stride);
        Number size = is_stride ? ABS(stride->value) : 0;
        for (Number rest = 0; size >= 2 && size <= MAX_DEPTH && rest < size; rest++) {
            add_candidate(pool, term_equal(term_mod(change.variable, term_integer(size)),
                                           term_integer(rest)));
        }
    }
}

static void add_alternatives(GPtrArray *pool, Term guard) {
    for (uint32_t i = 0; i < term_conjunct_count(guard); i++) {
        if (term_conjunct(guard, i)->kind == TERM_OR && term_conjunct(guard, i)->arity == 2) {
            add_candidate(pool, term_conjunct(guard, i));
        }
    }
}

/* A bound on one of two equal variables may outlive that one. */
static void add_renamings(GPtrArray *pool, const GPtrArray *equalities) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint node = 0; node < equalities->len; node++) {
        terms_add_all(all, equalities->pdata[node]);
    }
    guint count = pool->len;
    for (guint i = 0; i < 2 * all->len; i++) {
        Term equality = terms_at(all, i / 2);
        Term sum = equality->kind == TERM_IS_ZERO ? equality->arguments[0] : equality;
        Term value = sum->kind == TERM_SUM && sum->arity == 2 && sum->value == 0
                         ? sum_solve(sum, sum->arguments[i % 2])
                         : NULL;
        for (guint j = 0; value != NULL && j < count; j++) {
            add_candidate(pool, formula_replace(terms_at(pool, j), sum->arguments[i % 2], value));
        }
    }
}

static GPtrArray *candidates_of(const FairSystem *system) {
    GPtrArray *pool = g_ptr_array_new();
    for (guint i = 0; i < system->links->len; i++) {
        const Link *link = links_at(system->links, i);
        term_walk(link->guard, NULL, collect_test, pool);
        term_walk(afterwards(link, link->guard), NULL, collect_test, pool);
        add_alternatives(pool, afterwards(link, link->guard));
        add_changes(pool, link);
        add_remainders(pool, link);
    }
    return pool;
}

GPtrArray *support_live_variables(const FairSystem *system) {
    GPtrArray *live = term_lists_new(system->node_count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint i = system->links->len; i-- > 0;) {
            const Link *link = links_at(system->links, i);
            const GPtrArray *after = live->pdata[link->to];
            g_autoptr(GPtrArray) read = g_ptr_array_new();
            term_collect_variables(link->guard, read);
            for (guint j = 0; j < after->len; j++) {
                term_collect_variables(link_apply(link, terms_at(after, j)), read);
            }
            for (guint j = 0; j < read->len; j++) {
                Term variable = terms_at(read, j);
                if (variable->symbol.version == 0 &&
                    !terms_have(live->pdata[link->from], variable)) {
                    terms_append(live->pdata[link->from], variable);
                    has_grown = true;
                }
            }
        }
    }
    return live;
}

static bool is_within(const GPtrArray *variables, const GPtrArray *live) {
    for (guint i = 0; i < variables->len; i++) {
        if (!terms_have(live, terms_at(variables, i))) {
            return false;
        }
    }
    return true;
}

GPtrArray *support_guess(const FairSystem *system, uint32_t start, const GPtrArray *equalities) {
    g_autoptr(GPtrArray) pool = candidates_of(system);
    if (equalities != NULL) {
        add_renamings(pool, equalities);
    }
    g_autoptr(GPtrArray) live = support_live_variables(system);
    GPtrArray *facts = term_lists_new(system->node_count);
    for (uint32_t node = 0; node < system->node_count; node++) {
        terms_append(facts->pdata[node], term_false());
        if (equalities != NULL) {
            terms_add_all(facts->pdata[node], equalities->pdata[node]);
        }
    }
    for (guint i = 0; i < pool->len; i++) {
        g_autoptr(GPtrArray) variables = g_ptr_array_new();
        term_collect_variables(terms_at(pool, i), variables);
        for (uint32_t node = 0; node < system->node_count; node++) {
            if (is_within(variables, live->pdata[node])) {
                terms_append(facts->pdata[node], terms_at(pool, i));
            }
        }
    }
    g_ptr_array_set_size(facts->pdata[start], 0);
    return facts;
}
