/* Sums and products. */
#include <assert.h>
#include <stdlib.h>

#include "shared/term/node.h"

enum {
    /* Sums are multiplied out if that gives few parts, and none far larger than the whole. */
    MAX_PARTS = 9,
    SMALL_OFFSET = 1 << 16,
    MAX_FACTORS = 4,
};

typedef struct {
    Number coefficient;
    Term atom;
} Summand;

static int compare_summands(const void *left, const void *right) {
    Term first = ((const Summand *)left)->atom;
    Term second = ((const Summand *)right)->atom;
    return (int)term_precedes(second, first) - (int)term_precedes(first, second);
}

static void sort_summands(Summand *summands, size_t count) {
    if (count > SHORT_LIST) {
        qsort(summands, count, sizeof(Summand), compare_summands);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        Summand item = summands[i];
        size_t place = i;
        for (; place > 0 && term_precedes(item.atom, summands[place - 1].atom); place--) {
            summands[place] = summands[place - 1];
        }
        summands[place] = item;
    }
}

/* The term for distinct, sorted atoms whose coefficients are not 0. */
static Term finish_sum(Number constant, const Number *coefficients, const TermList *atoms) {
    if (atoms->count == 0) {
        return term_integer(constant);
    }
    if (atoms->count == 1 && constant == 0 && coefficients[0] == 1) {
        return atoms->items[0];
    }
    struct TermNode shape = {.kind = TERM_SUM,
                             .value = constant,
                             .arity = (uint32_t)atoms->count,
                             .arguments = atoms->items,
                             .coefficients = coefficients};
    if (atoms->count == 1 && term_is_choice_of_constants(atoms->items[0])) {
        return term_split_choice(&shape, 0);
    }
    return term_intern(&shape);
}

/* Adds up the coefficients of equal atoms. NULL on overflow. */
static Term collect_summands(Number constant, Summand *summands, size_t count) {
    sort_summands(summands, count);
    Number nearby[SHORT_LIST];
    Number *coefficients = count <= SHORT_LIST ? nearby : g_new(Number, count);
    TermList atoms;
    term_list_start(&atoms, count);
    bool fits = true;
    for (size_t i = 0; fits && i < count;) {
        Term atom = summands[i].atom;
        Number total = 0;
        for (; fits && i < count && summands[i].atom == atom; i++) {
            fits = number_add(total, summands[i].coefficient, &total);
        }
        if (total != 0) {
            coefficients[atoms.count] = total;
            term_list_add(&atoms, atom);
        }
    }
    Term sum = fits ? finish_sum(constant, coefficients, &atoms) : NULL;
    term_list_end(&atoms);
    if (coefficients != nearby) {
        g_free(coefficients);
    }
    return sum;
}

/* NULL on overflow. */
static Term fold_sum(Number constant, size_t count, const Number *coefficients, const Term *terms) {
    size_t capacity = 0;
    for (size_t i = 0; i < count; i++) {
        assert(terms[i]->sort == SORT_INTEGER);
        capacity += linear_view(&terms[i]).count;
    }
    Summand nearby[SHORT_LIST];
    Summand *summands = capacity <= SHORT_LIST ? nearby : g_new(Summand, capacity);
    size_t used = 0;
    bool fits = constant != NUMBER_MIN;
    for (size_t i = 0; fits && i < count; i++) {
        Linear inner = linear_view(&terms[i]);
        Number offset = 0;
        fits = number_multiply(coefficients[i], inner.constant, &offset) &&
               number_add(constant, offset, &constant);
        for (size_t j = 0; fits && j < inner.count; j++, used++) {
            summands[used].atom = inner.atoms[j];
            fits = number_multiply(coefficients[i], inner.coefficients[j],
                                   &summands[used].coefficient);
        }
    }
    Term sum = fits ? collect_summands(constant, summands, used) : NULL;
    if (summands != nearby) {
        g_free(summands);
    }
    return sum;
}

static Term intern_product(Term left, Term right) {
    bool is_sorted = !term_precedes(right, left);
    Term factors[] = {is_sorted ? left : right, is_sorted ? right : left};
    return term_intern_operation(TERM_PRODUCT, SORT_INTEGER, 2, factors);
}

/* A sum that cannot overflow, because each of its parts is hidden in a product. */
static Term unfolded_sum(Number constant, size_t count, const Number *coefficients,
                         const Term *terms) {
    g_autofree Summand *summands = g_new(Summand, count + 1);
    for (size_t i = 0; i < count; i++) {
        summands[i] = (Summand){1, intern_product(term_integer(coefficients[i]), terms[i])};
    }
    summands[count] =
        (Summand){constant != 0, intern_product(term_integer(1), term_integer(constant))};
    return collect_summands(0, summands, count + 1);
}

Term term_sum(Number constant, size_t count, const Number *coefficients, const Term *summands) {
    Term sum = fold_sum(constant, count, coefficients, summands);
    return sum != NULL ? sum : unfolded_sum(constant, count, coefficients, summands);
}

Term term_add(Term left, Term right) {
    return term_sum(0, 2, (Number[]){1, 1}, (Term[]){left, right});
}

Term term_subtract(Term left, Term right) {
    return term_sum(0, 2, (Number[]){1, -1}, (Term[]){left, right});
}

Term term_scale(Number factor, Term term) { return term_sum(0, 1, &factor, &term); }

bool linear_is_parallel(const Linear *left, const Linear *right, int sign) {
    if (left->count != right->count) {
        return false;
    }
    for (size_t i = 0; i < left->count; i++) {
        if (left->atoms[i] != right->atoms[i] ||
            left->coefficients[i] != sign * right->coefficients[i]) {
            return false;
        }
    }
    return true;
}

Number linear_content(const Linear *sum) {
    Number content = 0;
    for (size_t i = 0; i < sum->count && content != 1; i++) {
        Number coefficient = sum->coefficients[i];
        content = coefficient == 1 || coefficient == -1 ? 1 : number_gcd(coefficient, content);
    }
    return content;
}

Term linear_divide(const Linear *sum, Number divisor, Number constant) {
    Number nearby[SHORT_LIST] = {0};
    Number *coefficients = sum->count <= SHORT_LIST ? nearby : g_new(Number, sum->count);
    for (size_t i = 0; i < sum->count; i++) {
        coefficients[i] = sum->coefficients[i] / divisor;
    }
    Term quotient = term_sum(constant, sum->count, coefficients, sum->atoms);
    if (coefficients != nearby) {
        g_free(coefficients);
    }
    return quotient;
}

static size_t part_count(Term term) {
    return term->kind == TERM_SUM ? term->arity + (term->value != 0) : 1;
}

/* (a * x + b * y + k) * z as a * (x * z) + b * (y * z) + k * z; NULL if that is no gain. */
static Term distribute(Term sum, Term other) {
    if (sum->kind != TERM_SUM || part_count(sum) * part_count(other) > MAX_PARTS ||
        ABS(sum->value) >= SMALL_OFFSET) {
        return NULL;
    }
    Number coefficients[MAX_PARTS + 1] = {sum->value};
    Term products[MAX_PARTS + 1] = {other};
    for (uint32_t i = 0; i < sum->arity; i++) {
        coefficients[i + 1] = sum->coefficients[i];
        products[i + 1] = term_multiply(sum->arguments[i], other);
    }
    return term_sum(0, sum->arity + 1, coefficients, products);
}

/* False if there are too many, or one is a sum that was too long to multiply out. */
static bool list_factors(Term term, TermList *factors) {
    if (term->kind == TERM_PRODUCT && term->depth <= SHORT_LIST) {
        return list_factors(term->arguments[0], factors) &&
               list_factors(term->arguments[1], factors);
    }
    term_list_add(factors, term);
    return term->kind != TERM_SUM && factors->count <= MAX_FACTORS;
}

/* A product of a few factors is the same term however they were grouped. */
static Term regroup(Term left, Term right) {
    TermList factors;
    term_list_start(&factors, MAX_FACTORS + 1);
    if (!list_factors(left, &factors) || !list_factors(right, &factors)) {
        return intern_product(left, right);
    }
    term_list_sort(&factors);
    Term product = factors.items[0];
    for (size_t i = 1; i < factors.count; i++) {
        product = intern_product(product, factors.items[i]);
    }
    return product;
}

Term term_multiply(Term left, Term right) {
    assert(left->sort == SORT_INTEGER && right->sort == SORT_INTEGER);
    if (term_is_constant(left) || term_is_constant(right)) {
        return term_is_constant(left) ? term_scale(left->value, right)
                                      : term_scale(right->value, left);
    }
    if (term_is_choice_of_constants(left) || term_is_choice_of_constants(right)) {
        struct TermNode shape = {
            .kind = TERM_PRODUCT, .arity = 2, .arguments = (Term[]){left, right}};
        return term_split_choice(&shape, term_is_choice_of_constants(left) ? 0 : 1);
    }
    Term product = distribute(left, right);
    product = product != NULL ? product : distribute(right, left);
    return product != NULL ? product : regroup(left, right);
}
