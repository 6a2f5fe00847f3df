/* The symbolic state graph of a diagram, up to the bisimulation ~k, built on the fly.
 *
 * A symbolic state gives each variable an *origin*, the constant that its value descends from, and
 * a *history*, the functions applied since. Two states are alike if they have the same location and
 * origins, and can take the same paths of up to k rules, and if for each template, with either's
 * histories put in, the two tests agree for all values for which both premises hold.
 *
 * That is a bisimulation because functions commute. After x := f(x), a template reads P(f(h(v))),
 * which is P(h(f(v))): an instance of what was equivalent before. */
#pragma once

#include "portfolio/bisim/templates.h"

typedef struct Quotient Quotient;

typedef enum { QUOTIENT_COMPLETE, QUOTIENT_GOAL_REACHED, QUOTIENT_UNFINISHED } QuotientStatus;

/* It starts with class 0, at location 0. The arguments outlive it. With a `plan`, it searches
 * for no class: that lists each edge's target (uint32_t), and where it is wrong the quotient stays
 * unfinished. */
Quotient *quotient_new(const Diagram *diagram, const Templates *templates, Solver *solver,
                       const GArray *plan);
void quotient_free(Quotient *quotient);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Quotient, quotient_free)

/* Goes on, breadth first, until the last class is at location `goal` or there are over `limit`. */
QuotientStatus quotient_grow(Quotient *quotient, uint32_t goal, uint32_t limit);

uint32_t quotient_size(const Quotient *quotient);
uint32_t quotient_location(const Quotient *quotient, uint32_t class);

/* Links between classes, each with the `label` and `grants` of its rule. */
const GArray *quotient_edges(const Quotient *quotient);
