/* The automaton that accepts the words of a formula, by a tableau.
 *
 * Its states are sets of subformulas that must hold from there on. It accepts a run that, for each
 * "until" in the formula, infinitely often takes an edge that does not put that one off. What X
 * demands waits until the clock (ltl.h) changes, or is guessed to stand still for ever. */
#pragma once

#include "portfolio/ranking/fair_system.h"
#include "shared/program/program.h"

enum { MAX_PROMISES = 24 };

typedef struct {
    Term letter; /* what must hold of the state that is read */
    uint32_t target;
    Obligations kept; /* a bit for each "until", from bit 0 */
    bool settles;     /* nothing is left to demand but fairness constraints */
} AutomatonEdge;

typedef struct {
    GPtrArray *edges; /* for each state, a GArray of AutomatonEdge; state 0 is the first */
    unsigned promise_count;
} Automaton;

/* Without a formula it accepts every word. NULL, with `reason` set, if there is none to be had. */
Automaton *automaton_new(const Temporal *temporal, const char **reason);
void automaton_free(Automaton *automaton);
