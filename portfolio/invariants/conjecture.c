#include "portfolio/invariants/conjecture.h"

#include "portfolio/invariants/affine_hull.h"
#include "portfolio/invariants/instance.h"

enum { MAX_FACTOR = 64 };

/* What has held in all states that met one of the vocabulary's conditions. */
typedef struct {
    AffineHull *hull;
    bool *is_broken; /* by claim */
} Region;

struct Conjecture {
    const Vocabulary *vocabulary;
    Region *regions;     /* by condition */
    GPtrArray *observed; /* the quantities, the conditions, and the claims that may still hold */
    Number *values;      /* of those */
    Term *bounded;       /* by claim: the sum that it bounds, or the claim itself */
    GHashTable *retracted;
    GPtrArray *facts;
    bool are_facts_stale;
};

static Term bounded_sum(Term claim) {
    return claim->kind == TERM_AT_MOST_ZERO ? sum_without_constant(claim->arguments[0]) : claim;
}

Conjecture *conjecture_new(const Vocabulary *vocabulary) {
    Conjecture *conjecture = g_new(Conjecture, 1);
    GPtrArray *observed = g_ptr_array_copy(vocabulary->quantities, NULL, NULL);
    g_ptr_array_extend(observed, vocabulary->conditions, NULL, NULL);
    g_ptr_array_extend(observed, vocabulary->claims, NULL, NULL);
    *conjecture = (Conjecture){.vocabulary = vocabulary,
                               .regions = g_new(Region, vocabulary->conditions->len),
                               .observed = observed,
                               .values = g_new(Number, observed->len),
                               .bounded = g_new(Term, vocabulary->claims->len),
                               .retracted = g_hash_table_new(NULL, NULL),
                               .facts = g_ptr_array_new(),
                               .are_facts_stale = true};
    for (guint i = 0; i < vocabulary->conditions->len; i++) {
        conjecture->regions[i] =
            (Region){affine_hull_new(vocabulary->quantities->len, vocabulary->wrap_width),
                     g_new0(bool, vocabulary->claims->len)};
    }
    for (guint i = 0; i < vocabulary->claims->len; i++) {
        conjecture->bounded[i] = bounded_sum(terms_at(vocabulary->claims, i));
    }
    return conjecture;
}

void conjecture_free(Conjecture *conjecture) {
    for (guint i = 0; i < conjecture->vocabulary->conditions->len; i++) {
        affine_hull_free(conjecture->regions[i].hull);
        g_free(conjecture->regions[i].is_broken);
    }
    g_free(conjecture->regions);
    g_ptr_array_unref(conjecture->observed);
    g_free(conjecture->values);
    g_free(conjecture->bounded);
    g_hash_table_unref(conjecture->retracted);
    g_ptr_array_unref(conjecture->facts);
    g_free(conjecture);
}

static bool admit_in_region(Region *region, const Number *quantities, size_t claim_count,
                            const Number *claims) {
    bool has_changed = affine_hull_add(region->hull, quantities);
    for (size_t i = 0; i < claim_count; i++) {
        if (!region->is_broken[i] && claims[i] == 0) {
            region->is_broken[i] = true;
            has_changed = true;
        }
    }
    return has_changed;
}

bool conjecture_admit(Conjecture *conjecture, Sample *sample) {
    const Vocabulary *vocabulary = conjecture->vocabulary;
    if (!sample_observe(sample, conjecture->observed, conjecture->values)) {
        return false;
    }
    const Number *conditions = conjecture->values + vocabulary->quantities->len;
    const Number *claims = conditions + vocabulary->conditions->len;
    bool has_changed = false;
    for (guint i = 0; i < vocabulary->conditions->len; i++) {
        has_changed |=
            conditions[i] != 0 && admit_in_region(&conjecture->regions[i], conjecture->values,
                                                  vocabulary->claims->len, claims);
    }
    conjecture->are_facts_stale |= has_changed;
    return has_changed;
}

void conjecture_retract(Conjecture *conjecture, Term fact) {
    g_hash_table_add(conjecture->retracted, (gpointer)fact);
    conjecture->are_facts_stale = true;
    guint claim = 0;
    if (g_ptr_array_find(conjecture->vocabulary->claims, fact, &claim)) {
        conjecture->regions[0].is_broken[claim] = true;
    }
}

/* False if the fact has been retracted. */
static bool state(Conjecture *conjecture, size_t region, Term conclusion) {
    Term condition = terms_at(conjecture->vocabulary->conditions, region);
    Term any_index = conjecture->vocabulary->any_index;
    if (is_universal(condition, any_index) && !is_universal(conclusion, any_index) &&
        !term_is_false(conclusion)) {
        return true; /* a range is for facts about its cells */
    }
    Term fact = term_implies(condition, conclusion);
    if (g_hash_table_contains(conjecture->retracted, fact)) {
        return false;
    }
    if (!term_is_true(fact)) {
        terms_add(conjecture->facts, fact);
    }
    return true;
}

/* An equality with large factors comes from too few states, and is slow to refute. */
static bool is_plausible(Term sum) {
    for (uint32_t i = 0; sum->kind == TERM_SUM && i < sum->arity; i++) {
        if (ABS(sum->coefficients[i]) > MAX_FACTOR) {
            return false;
        }
    }
    return true;
}

static bool mentions_wrapping(const Vocabulary *vocabulary, Term sum) {
    for (guint i = 0; i < vocabulary->wrapping->len; i++) {
        if (sum_coefficient(sum, terms_at(vocabulary->wrapping, i)) != 0) {
            return true;
        }
    }
    return false;
}

static bool has_product(Term sum) {
    for (uint32_t i = 0; i < sum->arity; i++) {
        if (sum->arguments[i]->kind == TERM_PRODUCT) {
            return true;
        }
    }
    return false;
}

/* Where a variable wraps round, an equality that fails may still hold as a congruence. */
static void state_zero(Conjecture *conjecture, size_t region, Term sum) {
    unsigned width = conjecture->vocabulary->wrap_width;
    bool may_wrap = mentions_wrapping(conjecture->vocabulary, sum);
    if (!is_plausible(sum)) {
        return;
    }
    if ((may_wrap && has_product(sum)) ||
        (!state(conjecture, region, term_equal(sum, term_integer(0))) && may_wrap)) {
        state(conjecture, region, term_equal(term_wrap(sum, width, false), term_integer(0)));
    }
}

/* The hull gives x == a + b and y == a + b, where a proof may need only x == y. */
static void state_shortcuts(Conjecture *conjecture, const GPtrArray *sums) {
    for (guint i = 0; i < sums->len * 2; i++) {
        Term sum = term_scale(i % 2 == 0 ? 1 : -1, terms_at(sums, i / 2));
        for (guint j = 0; sum->arity >= 2 && j < i / 2; j++) {
            Term difference = term_subtract(sum, terms_at(sums, j));
            if (difference->kind == TERM_SUM && difference->arity == 2) {
                state_zero(conjecture, 0, difference);
            }
        }
    }
}

/* Under a condition, only what does not hold without it is stated. */
static void state_equalities(Conjecture *conjecture, size_t region) {
    const GPtrArray *quantities = conjecture->vocabulary->quantities;
    const AffineHull *hull = conjecture->regions[region].hull;
    g_autoptr(GPtrArray) sums = g_ptr_array_new();
    for (guint i = 0; i < quantities->len; i++) {
        /* What relates products alone follows from the linear equalities. */
        if (affine_hull_determines(hull, i) && terms_at(quantities, i)->kind != TERM_PRODUCT &&
            (region == 0 || !affine_hull_determines(conjecture->regions[0].hull, i))) {
            Term sum = affine_hull_equation(hull, i, (const Term *)quantities->pdata);
            state_zero(conjecture, region, sum);
            terms_append(sums, sum);
        }
    }
    if (region == 0) {
        state_shortcuts(conjecture, sums);
    }
}

static bool is_tighter(Term bound, Term other) {
    return sum_constant(bound->arguments[0]) > sum_constant(other->arguments[0]);
}

/* Of the bounds on one sum, only the tightest is stated. */
static void state_claims(Conjecture *conjecture, size_t region) {
    const GPtrArray *claims = conjecture->vocabulary->claims;
    g_autoptr(GHashTable) tightest = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < claims->len; i++) {
        if (!conjecture->regions[region].is_broken[i]) {
            Term claim = terms_at(claims, i);
            Term rival = g_hash_table_lookup(tightest, conjecture->bounded[i]);
            if (rival == NULL || is_tighter(claim, rival)) {
                g_hash_table_insert(tightest, (gpointer)conjecture->bounded[i], (gpointer)claim);
            }
        }
    }
    for (guint i = 0; i < claims->len; i++) {
        if ((region == 0 || conjecture->regions[0].is_broken[i]) &&
            g_hash_table_lookup(tightest, conjecture->bounded[i]) == terms_at(claims, i)) {
            state(conjecture, region, terms_at(claims, i));
        }
    }
}

const GPtrArray *conjecture_facts(Conjecture *conjecture) {
    if (conjecture->are_facts_stale) {
        g_ptr_array_set_size(conjecture->facts, 0);
        bool is_reached = !affine_hull_is_empty(conjecture->regions[0].hull);
        for (guint i = 0; i < (is_reached ? conjecture->vocabulary->conditions->len : 1); i++) {
            if (affine_hull_is_empty(conjecture->regions[i].hull)) {
                state(conjecture, i, term_false());
            } else {
                state_equalities(conjecture, i);
                state_claims(conjecture, i);
            }
        }
        conjecture->are_facts_stale = false;
    }
    return conjecture->facts;
}
