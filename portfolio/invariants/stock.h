/* The words that a flow's own text offers for invariants. Each node takes those that mean
 * something there (vocabulary.h). */
#pragma once

#include "portfolio/invariants/segment.h"
#include "portfolio/invariants/vocabulary.h"

typedef struct {
    const Flow *flow;
    GuessLevel level;
    GPtrArray *comparisons; /* that the code makes */
    GPtrArray *results;     /* what an arc leaves known */
    GPtrArray *reads;
    GPtrArray *places;     /* variables that pick a cell, and are no counters */
    GPtrArray *counters;   /* variables that a loop changes by a constant */
    GPtrArray *increments; /* other terms that a loop adds to a variable */
    GPtrArray *sums;       /* the variables that those are added to */
    GPtrArray *flags;      /* variables of two values that a loop turns over */
    GPtrArray *wrapping;
    GPtrArray *products;
    GPtrArray *remainders;
    Segments segments;
    unsigned wrap_width;
    GPtrArray *lists; /* owns the others */
} Stock;

/* `live` is from flow_live_variables. NULL if the level has nothing to add to those before it. */
Stock *stock_new(const Flow *flow, const GPtrArray *live, GuessLevel level, Term any_index);
void stock_free(Stock *stock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stock, stock_free)

/* Whether the variable is a Boolean, or an integer that is 0 or 1. */
bool variable_is_flag(const Program *program, Term variable);
