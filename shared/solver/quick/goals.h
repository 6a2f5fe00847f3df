/* The formulas that the candidate has to meet in the present case, and all that follows from them
 * without a split. A function that returns false has set `conflict`, or made the simplex fail. */
#pragma once

#include "shared/solver/quick/candidate.h"

enum { MAX_GOALS = 2048 };

typedef struct {
    Term term;
    bool value;
} Literal;

typedef struct {
    Literal literal; /* no constant, negation or conjunction */
    bool is_settled; /* it has become a bound, or one of its cases a goal */
    Reasons reasons;
} Goal;

typedef struct {
    unsigned count, settled_count;
    unsigned product_splits; /* so far, for this question */
    Goal list[MAX_GOALS];
    bool is_leaf_settled[MAX_COLUMNS]; /* likewise, for choices */
    bool *settled[MAX_GOALS + MAX_COLUMNS];
    Candidate candidate;
} Goals;

/* A state to come back to. */
typedef struct {
    unsigned count, settled_count, change_count;
} GoalsMark;

void goals_reset(Goals *goals);
GoalsMark goals_mark(const Goals *goals);
void goals_backtrack(Goals *goals, GoalsMark mark);

/* Sets a flag until the search backtracks. */
void goals_settle(Goals *goals, bool *is_settled);

bool goals_add(Goals *goals, Literal literal, const Reasons *reasons, Reasons *conflict);

typedef struct {
    bool are_all_met;
    bool has_enforced; /* so the candidate must be found again */
    Goal *open; /* NULL, or a goal that is not met and needs a split, with the fewest cases */
} Survey;

/* Enforces the goals that the candidate does not meet, where that takes no split. */
bool goals_enforce(Goals *goals, Survey *survey, Reasons *conflict);
