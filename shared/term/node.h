/* What the files of this folder share: the table of terms, and views on them. */
#pragma once

#include "shared/term/term.h"

enum {
    /* Operations are moved into the branches of choices that have at most this many leaves. */
    SMALL_CHOICE = 8,
    /* Lists up to this length are built on the stack. */
    SHORT_LIST = 16,
};

typedef struct {
    struct TermNode term;
    uint64_t hash; /* of the structure, so the same in every process */
    /* What arguments are sorted by. A formula shares it with its negation, and a comparison with
     * all comparisons of the same sum to other constants. */
    uint64_t rank;
    Term negation;       /* NULL until it is first asked for */
    uint64_t walk;       /* the last walk that came here */
    Term image;          /* what that walk made of it */
    uint8_t leaves;      /* of the tree of choices at its top; stops counting above SMALL_CHOICE */
    uint8_t open_leaves; /* those that are not constants */
    bool is_listed;      /* only while term_variables makes a list */
} Node;

static inline Node *node_of(Term term) { return (Node *)term; }

/* The one term with the kind, sort, value, symbol, width, sign and lists of `shape`, as they are.
 */
Term term_intern(const struct TermNode *shape);
Term term_intern_operation(TermKind kind, Sort sort, size_t arity, const Term *arguments);

/* A copy of the bytes that lives as long as the terms. */
const void *term_keep(const void *bytes, size_t size);

/* Sets `low` and `high` from those of the arguments. */
void term_derive_bounds(struct TermNode *term);

static inline bool term_precedes(Term left, Term right) {
    const Node *first = node_of(left);
    const Node *second = node_of(right);
    if (first->rank != second->rank) {
        return first->rank < second->rank;
    }
    return first->hash != second->hash ? first->hash < second->hash : left->id < right->id;
}

static inline bool term_is_small_choice(Term term) {
    return term->kind == TERM_CHOICE && node_of(term)->leaves <= SMALL_CHOICE;
}

static inline bool term_is_choice_of_constants(Term term) {
    return term_is_small_choice(term) && node_of(term)->open_leaves == 0;
}

/* The operation `shape`, of one or two arguments, applied to each branch of argument `index`. */
Term term_split_choice(const struct TermNode *shape, unsigned index);

/* Any integer term, seen as a sum. It points into `*term`, which must outlive it. */
typedef struct {
    Number constant;
    size_t count;
    const Number *coefficients;
    const Term *atoms;
} Linear;

static inline Linear linear_view(const Term *term) {
    static const Number one = 1;
    Term sum = *term;
    if (sum->kind == TERM_SUM || sum->kind == TERM_CONSTANT) {
        return (Linear){sum->value, sum->arity, sum->coefficients, sum->arguments};
    }
    return (Linear){0, 1, &one, term};
}

/* Whether the coefficients of `left` are `sign` times those of `right`, for the same atoms. */
bool linear_is_parallel(const Linear *left, const Linear *right, int sign);

/* The greatest common divisor of the coefficients. */
Number linear_content(const Linear *sum);

/* `constant` plus the summands of `sum`, each divided by `divisor`, which divides them all. */
Term linear_divide(const Linear *sum, Number divisor, Number constant);

/* A list of terms with a capacity that is fixed when it starts. It must not be copied. */
typedef struct {
    Term *items;
    size_t count;
    Term nearby[SHORT_LIST];
} TermList;

static inline void term_list_start(TermList *list, size_t capacity) {
    list->items = capacity <= SHORT_LIST ? list->nearby : g_new(Term, capacity);
    list->count = 0;
}

static inline void term_list_add(TermList *list, Term term) { list->items[list->count++] = term; }

static inline void term_list_end(TermList *list) {
    if (list->items != list->nearby) {
        g_free((void *)list->items);
    }
}

void term_list_sort(TermList *list);

/* A comparison, or its negation, as a statement about the value of a sum that has no constant and
 * whose first coefficient is positive. */
typedef enum { BOUND_AT_MOST, BOUND_AT_LEAST, BOUND_EXACTLY, BOUND_EXCEPT } BoundKind;

typedef struct {
    BoundKind kind;
    Number limit;
    Linear sum; /* the comparison's own, so with its constant and sign */
    int sign;
} Bound;

/* Reads `literal`, or its negation. False if it is no comparison. */
bool bound_read(Term literal, bool is_negated, Bound *bound);
bool bound_shares_sum(const Bound *left, const Bound *right);

/* Whether `premise` implies `conclusion`, a bound on the same sum. */
bool bound_implies(const Bound *premise, const Bound *conclusion);

/* Appends to `merged` literals whose conjunction (or disjunction, if `is_negated`) is that of the
 * `count` sorted `literals`, and says whether they are fewer. If not, it appends nothing. */
bool bounds_merge(size_t count, const Term *literals, bool is_negated, TermList *merged);
