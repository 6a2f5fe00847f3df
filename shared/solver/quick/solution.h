/* A model that the quick solver found, kept until the next question. */
#pragma once

#include "shared/solver/quick/candidate.h"

typedef struct Solution Solution;

Solution *solution_new(void);
void solution_free(Solution *solution);

/* Copies the values of the active variables and cells; all others are 0. */
void solution_read(Solution *solution, Candidate *candidate);

/* As solver_value. */
Term solution_value(const Solution *solution, Term term);
