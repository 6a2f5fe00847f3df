/* Terms, compiled for fast evaluation.
 *
 * Evaluation is lazy, so an input is drawn only if the result depends on it, and it computes a
 * shared subterm once. Plain values stay in machine arithmetic; all else (wide numbers, overflow,
 * symbols) is handed to the term constructors, so nothing ever wraps. */
#pragma once

#include "portfolio/explore/layout.h"
#include "portfolio/explore/value.h"

typedef struct Expression Expression;

typedef enum { BANK_NONE, BANK_SHARED, BANK_FRAME, BANK_COUNT } Bank;

struct Expression {
    uint64_t epoch; /* `value` holds while this is not below the calculator's */
    Value value;
    uint32_t slot; /* in `bank`, for a variable that is no input */
    uint32_t arity;
    uint8_t bank;
    uint8_t kind; /* a TermKind */
    bool has_inputs;
    bool is_wide; /* a sum whose numbers are not all plain */
    Value constant;
    Term term;
    struct {
        Expression *expression;
        Value coefficient;
    } operands[];
};

/* Makes the choices that the program leaves open. */
typedef struct Chooser Chooser;
struct Chooser {
    /* A value for an input, or for a variable that starts arbitrary. */
    Value (*draw)(Chooser *chooser, VariableId variable);
    /* May replace a symbolic condition or index by one of its cases. */
    Value (*settle)(Chooser *chooser, Value symbolic);
};

typedef struct {
    VariableId variable;
    Value value;
} Draw;

enum { REMEMBERED_STORES = 1 << 12 };

typedef struct {
    Value array, index, element, result;
} Store;

typedef struct {
    Value *banks[BANK_COUNT];
    uint64_t epoch; /* raise it to forget all results, and to draw inputs anew */
    const Layout *layout;
    Chooser *chooser;
    bool may_split;   /* whether the chooser is asked to settle values; at first it is not */
    bool is_in_guard; /* a guard is decided as a whole, so its choices are not split */
    Pool arrays;
    Store *stores;           /* recent ones, by hash; NULL until there is one */
    GArray *draws;           /* Draw: what has been drawn, if not NULL */
    GHashTable *expressions; /* by term */
} Calculator;

void calculator_init(Calculator *calculator, const Layout *layout, Chooser *chooser);
void calculator_release(Calculator *calculator);

/* The result belongs to the calculator. */
Expression *expression_compile(Calculator *calculator, Term term);

Value expression_compute(Calculator *calculator, Expression *expression);

static inline Value evaluate(Calculator *calculator, Expression *expression) {
    if (expression->bank != BANK_NONE) {
        return calculator->banks[expression->bank][expression->slot];
    }
    return expression->epoch >= calculator->epoch ? expression->value
                                                  : expression_compute(calculator, expression);
}

Value calculator_draw(Calculator *calculator, VariableId variable);

/* Lets the chooser split on a value if it is symbolic. */
static inline Value calculator_settle(Calculator *calculator, Value value) {
    Chooser *chooser = calculator->chooser;
    return value_is_plain(value) || !calculator->may_split ? value
                                                           : chooser->settle(chooser, value);
}

/* Returns the setting before. */
static inline bool calculator_allow_splits(Calculator *calculator, bool may_split) {
    bool before = calculator->may_split;
    calculator->may_split = may_split;
    return before;
}
