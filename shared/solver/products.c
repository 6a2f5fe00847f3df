#include "shared/solver/products.h"

#include "shared/term/summands.h"

enum {
    MAX_MULTIPLES = 120,
    LEMMA_ROUNDS = 2,           /* lemmas bring new products, which get lemmas in turn */
    MAX_CONSTANT = 1 << 24,     /* a comparison with a larger one is about a type's range */
    UNKNOWNS = UINT32_MAX - 1U, /* the variable whose versions stand for products */
};

typedef struct {
    bool with_bits;
    GPtrArray *formulas;
    GPtrArray *products;
    GPtrArray *comparisons; /* without products */
    GHashTable *seen;       /* subterms */
    GHashTable *multiples;  /* those that have lemmas */
    GHashTable *images;     /* from a term with a product to its linear form */
} Linearisation;

static Term image_of(const Linearisation *work, Term term) {
    Term image = g_hash_table_lookup(work->images, term);
    return image != NULL ? image : term;
}

static bool is_unseen(Term term, void *context) {
    return !g_hash_table_contains(((Linearisation *)context)->seen, term);
}

static bool is_product(Term term, bool with_bits) {
    return term->kind == TERM_PRODUCT || (with_bits && term->kind == TERM_BIT_AND);
}

/* NULL if the term is linear already. */
static Term linear_form(const Linearisation *work, Term term) {
    if (is_product(term, work->with_bits)) {
        return term_variable((Symbol){.variable = UNKNOWNS, .version = term->id}, SORT_INTEGER);
    }
    g_autofree Term *arguments = g_new(Term, term->arity);
    bool has_product = false;
    for (uint32_t i = 0; i < term->arity; i++) {
        arguments[i] = image_of(work, term->arguments[i]);
        has_product |= arguments[i] != term->arguments[i];
    }
    return has_product ? term_rebuild(term, arguments) : NULL;
}

static void take_subterm(Term term, void *context) {
    Linearisation *work = context;
    g_hash_table_add(work->seen, (gpointer)term);
    Term image = linear_form(work, term);
    if (image != NULL) {
        g_hash_table_insert(work->images, (gpointer)term, (gpointer)image);
    }
    if (is_product(term, work->with_bits)) {
        g_ptr_array_add(work->products, (gpointer)term);
    } else if (image == NULL && (term->kind == TERM_IS_ZERO || term->kind == TERM_AT_MOST_ZERO) &&
               ABS(term->arguments[0]->value) < MAX_CONSTANT) {
        g_ptr_array_add(work->comparisons, (gpointer)term);
    }
}

static void add_lemma(Linearisation *work, Term premise, Term conclusion) {
    g_ptr_array_add(work->formulas, (gpointer)term_implies(premise, conclusion));
}

/* The rule of signs for a `value` that is at most 0. */
static void add_signs(Linearisation *work, Term value, Term factor) {
    Term zero = term_integer(0);
    Term multiple = term_multiply(value, factor);
    if (g_hash_table_size(work->multiples) < MAX_MULTIPLES &&
        g_hash_table_add(work->multiples, (gpointer)multiple)) {
        Term holds = term_at_most(value, zero);
        add_lemma(work, term_equal(value, zero), term_equal(multiple, zero));
        add_lemma(work, term_and(holds, term_at_most(zero, factor)), term_at_most(multiple, zero));
        add_lemma(work, term_and(holds, term_at_most(factor, zero)), term_at_most(zero, multiple));
    }
}

static void add_lemmas(Linearisation *work, Term atom, Term factor, guint comparison_count) {
    add_signs(work, atom, factor);
    add_signs(work, term_scale(-1, atom), factor);
    for (guint i = 0; i < comparison_count; i++) {
        Term comparison = work->comparisons->pdata[i];
        Term sum = comparison->arguments[0];
        if (sum_coefficient(sum, atom) != 0) {
            add_signs(work, sum, factor);
            add_signs(work, term_subtract(term_integer(comparison->kind != TERM_IS_ZERO), sum),
                      factor);
        }
    }
    if (atom->kind == TERM_WRAP) {
        Term lost = term_multiply(term_subtract(atom, atom->arguments[0]), factor);
        add_lemma(work, term_true(),
                  term_equal(term_wrap(lost, atom->width, false), term_integer(0)));
    }
}

/* An "and" has only bits of both numbers, and the highest bit is followed exactly. */
static void add_bit_lemmas(Linearisation *work, Term both) {
    Term left = term_wrap(both->arguments[0], both->width, false);
    Term right = term_wrap(both->arguments[1], both->width, false);
    Term either = term_subtract(term_add(left, right), both);
    Term highest = term_integer(number_power_of_two(both->width - 1U));
    Term left_is_low = term_less(left, highest);
    Term right_is_low = term_less(right, highest);
    /* The term's own bounds would make these true before it is replaced. */
    Term unknown = image_of(work, both);
    add_lemma(work, term_true(), term_at_most(term_integer(0), unknown));
    add_lemma(work, term_true(),
              term_and(term_at_most(unknown, left), term_at_most(unknown, right)));
    add_lemma(work, term_true(), term_less(either, term_scale(2, highest)));
    add_lemma(work, term_and(left_is_low, right_is_low), term_less(either, highest));
    add_lemma(work, term_not(term_or(left_is_low, right_is_low)), term_at_most(highest, unknown));
    add_lemma(work, term_equal(left, right), term_equal(unknown, left));
}

/* Looks at the formulas from `first` on, and returns how many there are. */
static guint take_formulas(Linearisation *work, guint first) {
    for (guint i = first; i < work->formulas->len; i++) {
        term_walk(work->formulas->pdata[i], is_unseen, take_subterm, work);
    }
    return work->formulas->len;
}

bool products_linearise(GPtrArray *formulas, bool with_bits) {
    g_autoptr(GPtrArray) products = g_ptr_array_new();
    g_autoptr(GPtrArray) comparisons = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) multiples = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) images = g_hash_table_new(NULL, NULL);
    Linearisation work = {with_bits, formulas, products, comparisons, seen, multiples, images};
    guint taken = take_formulas(&work, 0);
    guint comparison_count = comparisons->len;
    for (guint round = 0, next = 0; round < LEMMA_ROUNDS; round++) {
        for (; next < products->len; next++) {
            Term product = products->pdata[next];
            if (product->kind == TERM_BIT_AND) {
                add_bit_lemmas(&work, product);
                continue;
            }
            const Term *factors = product->arguments;
            add_lemmas(&work, factors[0], factors[1], comparison_count);
            add_lemmas(&work, factors[1], factors[0], comparison_count);
        }
        taken = take_formulas(&work, taken);
    }
    for (guint i = 0; i < formulas->len; i++) {
        formulas->pdata[i] = (gpointer)image_of(&work, formulas->pdata[i]);
    }
    return products->len > 0;
}

static void collect_factors(Term term, void *factors) {
    for (uint32_t i = 0; is_product(term, true) && i < term->arity; i++) {
        if (!is_product(term->arguments[i], true) && !term_is_constant(term->arguments[i])) {
            g_ptr_array_add(factors, (gpointer)term->arguments[i]);
        }
    }
}

Term products_common_factor(const GPtrArray *formulas) {
    g_autoptr(GPtrArray) factors = g_ptr_array_new();
    for (guint i = 0; i < formulas->len; i++) {
        term_walk(formulas->pdata[i], NULL, collect_factors, factors);
    }
    Term commonest = NULL;
    for (guint i = 0, most = 0; i < factors->len; i++) {
        guint count = 0;
        for (guint j = i; j < factors->len; j++) {
            count += factors->pdata[j] == factors->pdata[i];
        }
        commonest = count > most ? factors->pdata[i] : commonest;
        most = MAX(most, count);
    }
    return commonest;
}
