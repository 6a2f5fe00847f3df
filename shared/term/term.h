/* Terms over mathematical integers, Booleans and arrays: the one language of programs and proofs.
 *
 * Terms are immutable, hash-consed and live as long as the process, so equal terms are the same
 * pointer and nobody frees one. The constructors fold constants and keep a normal form: sums are
 * flat and sorted, comparisons are against 0 with coprime coefficients, conjunctions are flat and
 * sorted, a select looks through stores whose index is plainly equal or plainly different, and a
 * comparison of a choice between constants becomes the choice's condition. Negation is pushed
 * through AND, OR and inequalities. Arguments are sorted by structure, not by id, so every process
 * builds the same form. What would overflow a Number is not folded: it stays a TERM_PRODUCT with a
 * constant argument. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/term/number.h"
#include "shared/term/thread_name.h"

/* An integer, a Boolean, or an array from integers to another sort. */
typedef uint8_t Sort;
enum { SORT_INTEGER = 0, SORT_BOOLEAN = 1 };
static inline Sort sort_array_of(Sort element) { return (Sort)(element + 2); }
static inline Sort sort_element(Sort array) { return (Sort)(array - 2); }
static inline unsigned sort_dimensions(Sort sort) { return sort / 2U; }
static inline Sort sort_leaf(Sort sort) { return (Sort)(sort % 2U); }

typedef uint32_t VariableId;

/* One copy of a program variable. In a program's own steps `owner` and `version` are 0. */
typedef struct {
    VariableId variable;
    ThreadName owner; /* the thread whose local or input this is */
    uint32_t version; /* for an engine's own use, such as numbering along a trace */
} Symbol;

typedef enum {
    TERM_CONSTANT,     /* `value`; a Boolean is 0 or 1 */
    TERM_VARIABLE,     /* `symbol` */
    TERM_SUM,          /* value + the sum of coefficients[i] * arguments[i] */
    TERM_PRODUCT,      /* of two arguments */
    TERM_DIV,          /* number_div; 0 if the divisor is 0 */
    TERM_MOD,          /* number_mod; the dividend if the divisor is 0 */
    TERM_WRAP,         /* number_wrap of the argument, by `width` and `is_signed` */
    TERM_BIT_AND,      /* of the low `width` bits of two arguments; never negative */
    TERM_POWER_OF_TWO, /* 2 to the argument if that is from 0 to 63, else 0 */
    TERM_IS_ZERO,      /* argument == 0 */
    TERM_AT_MOST_ZERO, /* argument <= 0 */
    TERM_SAME,         /* equality of two Booleans or two arrays */
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_CHOICE, /* if, then, else; of any sort */
    TERM_SELECT, /* array, index */
    TERM_STORE,  /* array, index, element */
    TERM_FILLED, /* the array that holds its one argument everywhere */
} TermKind;

typedef const struct TermNode *Term;

struct TermNode {
    Number value;
    /* Bounds on an integer that hold whatever its variables are; NUMBER_MIN and NUMBER_MAX are
     * none. */
    Number low, high;
    TermKind kind;
    uint32_t id; /* dense, from 0, and greater than that of every argument */
    uint32_t arity;
    uint32_t depth; /* 0 without arguments */
    Sort sort;
    uint8_t width;
    bool is_signed;
    Symbol symbol;
    uint64_t variable_mask; /* the union of term_variable_bit over the variables within */
    const Term *arguments;
    const Number *coefficients;
};

/* A term whose mask lacks this bit does not mention the variable, under any owner or version. */
static inline uint64_t term_variable_bit(VariableId variable) {
    return UINT64_C(1) << (variable % 64U);
}

/* One more than the greatest id so far. */
uint32_t term_count(void);

Term term_integer(Number value);
Term term_boolean(bool value);
Term term_variable(Symbol symbol, Sort sort);

static inline Term term_true(void) { return term_boolean(true); }
static inline Term term_false(void) { return term_boolean(false); }
static inline bool term_is_constant(Term term) { return term->kind == TERM_CONSTANT; }
static inline bool term_is_true(Term term) { return term == term_true(); }
static inline bool term_is_false(Term term) { return term == term_false(); }

Term term_sum(Number constant, size_t count, const Number *coefficients, const Term *summands);
Term term_add(Term left, Term right);
Term term_subtract(Term left, Term right);
Term term_scale(Number factor, Term term);
Term term_multiply(Term left, Term right);
Term term_div(Term dividend, Term divisor);
Term term_mod(Term dividend, Term divisor);
Term term_wrap(Term term, unsigned width, bool is_signed);
Term term_bit_and(Term left, Term right, unsigned width);
Term term_power_of_two(Term exponent);

/* Equality takes two terms of any one sort. */
Term term_equal(Term left, Term right);
Term term_at_most(Term left, Term right);
Term term_less(Term left, Term right);

/* low <= term <= high, where NUMBER_MIN and NUMBER_MAX are no bound. */
Term term_within(Term term, Number low, Number high);

/* Negating an inequality gives an inequality. */
Term term_not(Term term);
Term term_and(Term left, Term right);
Term term_or(Term left, Term right);
Term term_implies(Term premise, Term conclusion);
Term term_all(size_t count, const Term *terms);
Term term_any(size_t count, const Term *terms);
Term term_choice(Term condition, Term then, Term otherwise);

/* A formula's conjuncts: the arguments of a TERM_AND, none for true, and else the formula. */
static inline uint32_t term_conjunct_count(Term formula) {
    return formula->kind == TERM_AND ? formula->arity : !term_is_true(formula);
}
static inline Term term_conjunct(Term formula, uint32_t index) {
    return formula->kind == TERM_AND ? formula->arguments[index] : formula;
}

Term term_select(Term array, Term index);
Term term_store(Term array, Term index, Term element);
Term term_filled(Term element);

/* A term like `term`, in normal form, with `term->arity` other arguments. */
Term term_rebuild(Term term, const Term *arguments);

/* Replaces every variable at once by what `replace` returns for it (NULL keeps it). Takes time
 * linear in the number of distinct subterms; `replace` may itself substitute. */
typedef Term (*TermReplacer)(Term variable, void *context);
Term term_substitute(Term term, TermReplacer replace, void *context);

/* The same, but faster: it skips the subterms whose variable_mask has no bit of `mask`. */
Term term_substitute_within(Term term, uint64_t mask, TermReplacer replace, void *context);

/* Substitutes in all the terms, in place; what they share is rebuilt only once. */
void term_substitute_each(size_t count, Term *terms, TermReplacer replace, void *context);

/* Calls `leave` once for each distinct subterm, arguments first, without recursion. A subterm for
 * which `enter` (which may be NULL) returns false is skipped. Both may start other walks. */
typedef bool (*TermFilter)(Term term, void *context);
typedef void (*TermVisitor)(Term term, void *context);
void term_walk(Term term, TermFilter enter, TermVisitor leave, void *context);

/* The distinct variables of `term`, and NULL after the last. The list is worked out once and never
 * freed, which suits terms that are asked about again and again, as a program's are. */
const Term *term_variables(Term term);

/* Appends to `variables` each variable of `term` that it does not hold yet. */
void term_collect_variables(Term term, GPtrArray *variables);

/* Whether `variable`, a TERM_VARIABLE, occurs in `term`. */
bool term_mentions(Term term, Term variable);

/* The number of distinct subterms. */
size_t term_size(Term term);

/* Appends `term` in C-like notation; `name` appends a variable's name. */
typedef void (*TermNamer)(GString *text, Symbol symbol, const void *context);
void term_print(GString *text, Term term, TermNamer name, const void *context);
