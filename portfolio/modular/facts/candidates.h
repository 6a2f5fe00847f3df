/* A join under way, and the forms that it considers. */
#pragma once

#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/facts/join.h"

enum { MAX_SLOPE = 4096 };

typedef struct {
    Term form;
    Interval ranges[2];
} Candidate;

typedef struct {
    const Facts *sides[2];
    JoinMode mode;
    const Thresholds *thresholds;
    Facts *result;
    GArray *candidates;
    unsigned relations; /* bounds on sums that the result has been given */
    uint64_t differing; /* the variables of the facts that only one side has */
} Join;

static inline Candidate *candidate_at(const Join *join, guint i) {
    return &g_array_index(join->candidates, Candidate, i);
}

/* How far a form moved, if it is constant on both sides; else 0. */
static inline Number shift_of(const Candidate *candidate) {
    return interval_is_point(candidate->ranges[0]) && interval_is_point(candidate->ranges[1])
               ? candidate->ranges[1].low - candidate->ranges[0].low
               : 0;
}

/* Whether a fact of this side stands just so on the other. */
bool join_is_common(const Join *join, unsigned side, const Fact *fact);

void join_propose_all(Join *join);

/* NULL, unless the candidates show that the other side has no states. */
const Facts *join_only_feasible_side(const Join *join);
