/* The terms from which invariants are guessed, taken from the flow's own text. */
#pragma once

#include "portfolio/invariants/flow.h"

/* Each level costs more than those before it. */
typedef enum {
    GUESS_PLAIN,       /* linear equalities, and the flow's own conditions */
    GUESS_NONLINEAR,   /* products and remainders too */
    GUESS_CONDITIONAL, /* plain facts under one condition */
    GUESS_UNIVERSAL,   /* equalities between the cells in a range */
    GUESS_RELATIONAL,  /* bounds on differences, and more conditions */
    GUESS_LEVEL_COUNT
} GuessLevel;

/* For one node. All lists hold terms over its live variables. */
typedef struct {
    GPtrArray *quantities; /* integers, to be related by linear equalities */
    GPtrArray *claims;     /* formulas that may hold */
    GPtrArray *conditions; /* formulas under which more may hold; the first is true */
    GPtrArray *ends;       /* of the ranges among the conditions */
    Term any_index;        /* NULL unless some conditions are ranges */
    GPtrArray *wrapping;   /* the variables that wrap round */
    unsigned wrap_width;   /* not 0 if equalities may hold only modulo 2 to this power */
} Vocabulary;

/* An empty list of Vocabulary, which owns their lists. */
GArray *vocabulary_list_new(void);

/* One for each node of the flow; NULL if the level has no words to add. */
GArray *vocabularies_new(const Flow *flow, GuessLevel level, Term any_index);
