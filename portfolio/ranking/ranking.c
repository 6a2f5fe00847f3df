#include "portfolio/ranking/ranking.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/cover.h"
#include "portfolio/ranking/guess.h"
#include "portfolio/ranking/linear.h"

enum { MAX_DEPTH = 32, MAX_SPLIT_CANDIDATES = 24, MAX_EXTREME_LINKS = 8, MAX_ONWARD_LINKS = 8 };

typedef struct {
    Inquiry *inquiry;
    const RankingEffort *effort;
    uint64_t last_question;
    GArray *uses;
} Search;

static bool is_spent(const Search *search) {
    return search->inquiry->question_count > search->last_question;
}

static GPtrArray *list_of(Term term) {
    GPtrArray *list = g_ptr_array_new();
    terms_append(list, term);
    return list;
}

/* Whether the function falls somewhere, and cannot do so for ever. */
static bool is_ranking(Inquiry *inquiry, const Tail *tail, const GPtrArray *function) {
    Term term = terms_at(function, 0);
    bool may_fall = false;
    for (guint i = 0; i < tail->links->len; i++) {
        Term growth = term_subtract(link_apply(links_at(tail->links, i), term), term);
        if (growth->low > 0) {
            return false;
        }
        may_fall |= growth->low < 0;
    }
    if (!may_fall || !tail_never_increases(inquiry, tail, function)) {
        return false;
    }
    bool does_fall = false;
    for (guint i = 0; !does_fall && i < tail->links->len; i++) {
        const Link *link = links_at(tail->links, i);
        does_fall =
            !inquiry_proves(inquiry, link->guard, term_at_most(term, link_apply(link, term)));
    }
    g_autoptr(GPtrArray) rest = tails_new();
    if (does_fall) {
        tail_assume_negative(inquiry, tail, function, rest);
    }
    return does_fall && rest->len == 0;
}

static GPtrArray *first_ranking(Search *search, const Tail *tail, const GPtrArray *candidates) {
    for (guint i = 0; candidates != NULL && i < candidates->len && !is_spent(search); i++) {
        g_autoptr(GPtrArray) function = list_of(terms_at(candidates, i));
        if (is_ranking(search->inquiry, tail, function)) {
            return g_steal_pointer(&function);
        }
    }
    return NULL;
}

static bool always_falls_on_some_link(Inquiry *inquiry, const Tail *tail, Term function) {
    bool does = false;
    for (guint i = 0; !does && i < MIN(tail->links->len, MAX_EXTREME_LINKS); i++) {
        const Link *link = links_at(tail->links, i);
        does =
            inquiry_proves(inquiry, link->guard, term_less(link_apply(link, function), function));
    }
    return does;
}

static GPtrArray *find_descent(Search *search, const Tail *tail) {
    g_autoptr(GPtrArray) distances = g_ptr_array_new();
    guess_distances(search->inquiry, tail, distances);
    GPtrArray *function = first_ranking(search, tail, search->effort->hints);
    function = function != NULL ? function : first_ranking(search, tail, distances);
    if (function != NULL || search->effort->phases == 0 || is_spent(search)) {
        return function;
    }
    function = linear_descent(search->inquiry, tail, search->effort->phases);
    if (function != NULL) {
        return function;
    }
    g_autoptr(GPtrArray) extremes = g_ptr_array_new();
    guess_extremes(distances, extremes);
    /* Many of these fall now and then, and tell nothing. */
    for (guint i = extremes->len; i-- > 0;) {
        if (!always_falls_on_some_link(search->inquiry, tail, terms_at(extremes, i))) {
            g_ptr_array_remove_index(extremes, i);
        }
    }
    return first_ranking(search, tail, extremes);
}

/* Takes over the terms. */
static bool use_rule(Search *search, const Tail *tail, Rule rule, GPtrArray *terms,
                     GPtrArray *rest) {
    RuleUse use = {rule, terms, tail->origins[0]};
    if (!tail_apply(search->inquiry, tail, &use, rest)) {
        g_ptr_array_unref(terms);
        return false;
    }
    g_array_append_val(search->uses, use);
    return true;
}

/* The distances that are never negative at node 0, and their sum. */
static bool use_union(Search *search, const Tail *tail, GPtrArray *rest) {
    g_autoptr(GPtrArray) distances = g_ptr_array_new();
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    guess_distances(search->inquiry, tail, distances);
    Term sum = term_integer(0);
    for (guint i = 0; i < distances->len && functions->len + 1 < MAX_COVERING_FUNCTIONS; i++) {
        Term distance = terms_at(distances, i);
        bool is_bounded = true;
        for (guint j = 0; is_bounded && j < functions->len; j++) {
            is_bounded = !term_is_constant(term_subtract(distance, terms_at(functions, j)));
        }
        for (guint j = 0; is_bounded && j < tail->links->len; j++) {
            const Link *link = links_at(tail->links, j);
            is_bounded = link->from != 0 || inquiry_proves(search->inquiry, link->guard,
                                                           term_at_most(term_integer(0), distance));
        }
        if (is_bounded) {
            terms_append(functions, distance);
            sum = term_add(sum, distance);
        }
    }
    terms_add(functions, sum);
    return !term_is_constant(sum) &&
           use_rule(search, tail, RULE_UNION, g_steal_pointer(&functions), rest);
}

static bool prove_all(Search *search, GPtrArray *tails, unsigned depth, unsigned splits,
                      GPtrArray *suspects);

/* A split has told nothing if the formula is free to change on every link, or was known to hold. */
static bool is_telling(Inquiry *inquiry, const Tail *tail, const GPtrArray *rest) {
    if (rest->len != 1) {
        return true;
    }
    const Tail *only = rest->pdata[0];
    if (only->links->len != tail->links->len) {
        return only->links->len < 4 * tail->links->len;
    }
    for (guint i = 0; i < tail->links->len; i++) {
        if (!inquiry_proves(inquiry, links_at(tail->links, i)->guard,
                            links_at(only->links, i)->guard)) {
            return true;
        }
    }
    return false;
}

static bool prove_by_splitting(Search *search, const Tail *tail, unsigned depth, unsigned splits) {
    g_autoptr(GPtrArray) formulas = g_ptr_array_new();
    guess_conditions(tail, formulas);
    guint use_count = search->uses->len;
    for (guint i = 0; i < MIN(formulas->len, MAX_SPLIT_CANDIDATES) && !is_spent(search); i++) {
        g_autoptr(GPtrArray) rest = tails_new();
        if (use_rule(search, tail, RULE_SPLIT, list_of(terms_at(formulas, i)), rest) &&
            is_telling(search->inquiry, tail, rest) &&
            prove_all(search, rest, depth + 1, splits - 1, NULL)) {
            return true;
        }
        g_array_set_size(search->uses, use_count);
    }
    return false;
}

/* A loop may simply be unable to go round often. A look at the next round may also show a bound. */
static bool prove_by_looking_ahead(Search *search, const Tail *tail, unsigned depth,
                                   unsigned splits) {
    static const Number ROUNDS[] = {6, 70, 1};
    guint use_count = search->uses->len;
    size_t tries = splits < search->effort->splits ? 0 : splits > 0 ? G_N_ELEMENTS(ROUNDS) : 1;
    for (size_t i = 0;
         i < tries && search->effort->phases > 0 && tail->links->len <= MAX_ONWARD_LINKS; i++) {
        g_autoptr(GPtrArray) rest = tails_new();
        use_rule(search, tail, RULE_ONWARD, list_of(term_integer(ROUNDS[i])), rest);
        if (rest->len == 0 || (ROUNDS[i] == 1 && prove_all(search, rest, depth + 1, 0, NULL))) {
            return true;
        }
        g_array_set_size(search->uses, use_count);
    }
    return false;
}

/* Goes from the last tail to the first, as tails_check does. */
static bool prove_all(Search *search, GPtrArray *tails, unsigned depth, unsigned splits,
                      GPtrArray *suspects) {
    bool is_proved = true;
    for (guint i = tails->len; i-- > 0 && (is_proved || suspects != NULL);) {
        const Tail *tail = tails->pdata[i];
        bool can_go_on = depth < MAX_DEPTH && !is_spent(search);
        GPtrArray *function = can_go_on ? find_descent(search, tail) : NULL;
        g_autoptr(GPtrArray) rest = tails_new();
        /* These lose no proof, as what they leave has fewer runs: they are never taken back. */
        if ((function != NULL && use_rule(search, tail, RULE_DESCENT, function, rest)) ||
            (can_go_on && splits > 0 && splits == search->effort->splits &&
             use_union(search, tail, rest))) {
            is_proved &= prove_all(search, rest, depth + 1, is_proved ? splits : 0, suspects);
        } else if (!can_go_on || !is_proved ||
                   !(prove_by_looking_ahead(search, tail, depth, splits) ||
                     (splits > 0 && prove_by_splitting(search, tail, depth, splits)))) {
            is_proved = false;
            if (suspects != NULL) {
                g_ptr_array_add(suspects, g_ptr_array_steal_index(tails, i));
            }
        }
    }
    return is_proved;
}

bool ranking_prove(Inquiry *inquiry, const RankingEffort *effort, GArray *uses,
                   GPtrArray *suspects) {
    g_autoptr(GPtrArray) tails = tails_of_system(inquiry);
    Search search = {inquiry, effort, inquiry->question_count + effort->questions, uses};
    return prove_all(&search, tails, 0, effort->splits, suspects);
}
