#include "portfolio/invariants/conjecture.h"

#include "portfolio/invariants/affine_hull.h"
#include "portfolio/invariants/instance.h"
#include "shared/solver/work.h"

enum { MAX_FACTOR = 64 };

/* What has held in all states that met one of the vocabulary's conditions. */
typedef struct {
    AffineHull *hull;
    guint *claims; /* places in the vocabulary */
    guint claim_count;
} Region;

struct Conjecture {
    const Vocabulary *vocabulary;
    Region *regions;      /* by condition */
    Number *point;        /* the quantities in the latest state */
    uint64_t age;         /* how many states it has seen */
    uint64_t *claim_ages; /* by claim: when it was last evaluated */
    bool *claim_values;
    Term *bounded; /* by claim: the sum that it bounds, or the claim itself */
    GHashTable *retracted;
    GPtrArray *facts;
    bool are_facts_stale;
};

static Term bounded_sum(Term claim) {
    return claim->kind == TERM_AT_MOST_ZERO ? sum_without_constant(claim->arguments[0]) : claim;
}

/* A range of cells is for equalities only, so it starts without claims. */
static Region region_new(const Vocabulary *vocabulary, Term condition) {
    guint count = is_universal(condition, vocabulary->any_index) ? 0 : vocabulary->claims->len;
    Region region = {affine_hull_new(vocabulary->quantities->len, vocabulary->wrap_width),
                     g_new(guint, count), count};
    for (guint i = 0; i < count; i++) {
        region.claims[i] = i;
    }
    return region;
}

Conjecture *conjecture_new(const Vocabulary *vocabulary) {
    Conjecture *conjecture = g_new(Conjecture, 1);
    guint claim_count = vocabulary->claims->len;
    *conjecture = (Conjecture){.vocabulary = vocabulary,
                               .regions = g_new(Region, vocabulary->conditions->len),
                               .point = g_new(Number, vocabulary->quantities->len),
                               .claim_ages = g_new0(uint64_t, claim_count),
                               .claim_values = g_new(bool, claim_count),
                               .bounded = g_new(Term, claim_count),
                               .retracted = g_hash_table_new(NULL, NULL),
                               .facts = g_ptr_array_new(),
                               .are_facts_stale = true};
    for (guint i = 0; i < vocabulary->conditions->len; i++) {
        conjecture->regions[i] = region_new(vocabulary, terms_at(vocabulary->conditions, i));
    }
    for (guint i = 0; i < claim_count; i++) {
        conjecture->bounded[i] = bounded_sum(terms_at(vocabulary->claims, i));
    }
    return conjecture;
}

void conjecture_free(Conjecture *conjecture) {
    for (guint i = 0; i < conjecture->vocabulary->conditions->len; i++) {
        affine_hull_free(conjecture->regions[i].hull);
        g_free(conjecture->regions[i].claims);
    }
    g_free(conjecture->regions);
    g_free(conjecture->point);
    g_free(conjecture->claim_ages);
    g_free(conjecture->claim_values);
    g_free(conjecture->bounded);
    g_hash_table_unref(conjecture->retracted);
    g_ptr_array_unref(conjecture->facts);
    g_free(conjecture);
}

/* Evaluates each claim at most once for a state, and only while some region still needs it. */
static bool claim_holds(Conjecture *conjecture, Sample *sample, guint claim) {
    if (conjecture->claim_ages[claim] != conjecture->age) {
        Number value = 0;
        bool fits =
            sample_evaluate(sample, terms_at(conjecture->vocabulary->claims, claim), &value);
        conjecture->claim_values[claim] = !fits || value != 0;
        conjecture->claim_ages[claim] = conjecture->age;
    }
    return conjecture->claim_values[claim];
}

static bool admit_in_region(Conjecture *conjecture, Region *region, Sample *sample) {
    bool has_changed = affine_hull_add(region->hull, conjecture->point);
    guint kept = 0;
    for (guint i = 0; i < region->claim_count; i++) {
        if (claim_holds(conjecture, sample, region->claims[i])) {
            region->claims[kept++] = region->claims[i];
        }
    }
    has_changed |= kept < region->claim_count;
    region->claim_count = kept;
    return has_changed;
}

bool conjecture_admit(Conjecture *conjecture, Sample *sample) {
    const Vocabulary *vocabulary = conjecture->vocabulary;
    conjecture->age++;
    bool fits = true;
    for (guint i = 0; fits && i < vocabulary->quantities->len; i++) {
        fits = sample_evaluate(sample, terms_at(vocabulary->quantities, i), &conjecture->point[i]);
    }
    bool has_changed = false;
    for (guint i = 0; fits && i < vocabulary->conditions->len; i++) {
        Number holds = 0;
        has_changed |= sample_evaluate(sample, terms_at(vocabulary->conditions, i), &holds) &&
                       holds != 0 && admit_in_region(conjecture, &conjecture->regions[i], sample);
    }
    sample_release(sample);
    conjecture->are_facts_stale |= has_changed;
    return has_changed;
}

void conjecture_retract(Conjecture *conjecture, Term fact) {
    g_hash_table_add(conjecture->retracted, (gpointer)fact);
    conjecture->are_facts_stale = true;
}

/* False if the fact has been retracted. */
static bool state(Conjecture *conjecture, size_t region, Term conclusion) {
    work_add(WORK_OF_CANDIDATE);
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
    for (uint32_t i = 0; sum->kind == TERM_SUM && i < sum->arity; i++) {
        if (terms_have(vocabulary->wrapping, formula_root(sum->arguments[i]))) {
            return true;
        }
    }
    return false;
}

static uint32_t count_products(Term sum) {
    uint32_t count = 0;
    for (uint32_t i = 0; sum->kind == TERM_SUM && i < sum->arity; i++) {
        count += sum->arguments[i]->kind == TERM_PRODUCT;
    }
    return count;
}

/* Where a variable wraps round, an equality that fails may still hold as a congruence. */
static void state_zero(Conjecture *conjecture, size_t region, Term sum) {
    unsigned width = conjecture->vocabulary->wrap_width;
    bool may_wrap = mentions_wrapping(conjecture->vocabulary, sum);
    /* What relates products alone follows from the linear equalities. */
    if (!is_plausible(sum) || sum->kind == TERM_PRODUCT ||
        (sum->kind == TERM_SUM && count_products(sum) == sum->arity)) {
        return;
    }
    if ((may_wrap && count_products(sum) > 0) ||
        (!state(conjecture, region, term_equal(sum, term_integer(0))) && may_wrap)) {
        state(conjecture, region, term_equal(term_wrap(sum, width, false), term_integer(0)));
    }
}

/* The hull gives x == a + b and y == a + b, where a proof may need only x == y. */
static void state_shortcuts(Conjecture *conjecture, size_t region, const GPtrArray *sums) {
    for (guint i = 0; i < sums->len * 2; i++) {
        Term sum = term_scale(i % 2 == 0 ? 1 : -1, terms_at(sums, i / 2));
        for (guint j = 0; sum->arity >= 2 && j < i / 2; j++) {
            Term difference = term_subtract(sum, terms_at(sums, j));
            if (difference->kind == TERM_SUM && difference->arity == 2) {
                state_zero(conjecture, region, difference);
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
        if (affine_hull_determines(hull, i) &&
            (region == 0 || !affine_hull_determines(conjecture->regions[0].hull, i))) {
            Term sum = affine_hull_equation(hull, i, (const Term *)quantities->pdata);
            state_zero(conjecture, region, sum);
            terms_append(sums, sum);
        }
    }
    state_shortcuts(conjecture, region, sums);
}

static bool is_tighter(Term bound, Term other) {
    return sum_constant(bound->arguments[0]) > sum_constant(other->arguments[0]);
}

/* Of the bounds on one sum, only the tightest is stated. `general` has the claims that hold without
 * a condition. */
static void state_claims(Conjecture *conjecture, size_t index, GHashTable *general) {
    const GPtrArray *claims = conjecture->vocabulary->claims;
    const Region *region = &conjecture->regions[index];
    g_autoptr(GHashTable) tightest = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < region->claim_count; i++) {
        Term claim = terms_at(claims, region->claims[i]);
        Term sum = conjecture->bounded[region->claims[i]];
        Term rival = g_hash_table_lookup(tightest, sum);
        if (!g_hash_table_contains(general, claim) &&
            !g_hash_table_contains(conjecture->retracted, claim) &&
            (rival == NULL || is_tighter(claim, rival))) {
            g_hash_table_insert(tightest, (gpointer)sum, (gpointer)claim);
        }
    }
    for (guint i = 0; i < region->claim_count; i++) {
        Term claim = terms_at(claims, region->claims[i]);
        if (g_hash_table_lookup(tightest, conjecture->bounded[region->claims[i]]) == claim) {
            state(conjecture, index, claim);
        }
        if (index == 0 && !g_hash_table_contains(conjecture->retracted, claim)) {
            g_hash_table_add(general, (gpointer)claim);
        }
    }
}

const GPtrArray *conjecture_facts(Conjecture *conjecture) {
    if (conjecture->are_facts_stale) {
        g_ptr_array_set_size(conjecture->facts, 0);
        g_autoptr(GHashTable) general = g_hash_table_new(NULL, NULL);
        bool is_reached = !affine_hull_is_empty(conjecture->regions[0].hull);
        for (guint i = 0; i < (is_reached ? conjecture->vocabulary->conditions->len : 1); i++) {
            if (affine_hull_is_empty(conjecture->regions[i].hull)) {
                state(conjecture, i, term_false());
            } else {
                state_equalities(conjecture, i);
                state_claims(conjecture, i, general);
            }
        }
        conjecture->are_facts_stale = false;
    }
    return conjecture->facts;
}
