/* Small questions about a program, which the simplifier and several engines ask. */
#pragma once

#include "shared/program/program.h"

bool program_has_step(const Program *program, StepKind kind);

/* NULL if the step does not assign the variable. */
Term step_value_for(const Step *step, VariableId variable);

/* The value that a term of the step's routine has after its assignments, over the state before. */
Term step_after(const Step *step, Term term);

/* Whether the join can take the results of a thread that runs the routine. */
bool join_takes_results(const Program *program, const Step *join, const Routine *routine);

/* Whether the term is a VARIABLE_FRESH. */
bool term_is_fresh(const Program *program, Term term);

/* For sorting and searching arrays of ids. */
int compare_ids(const void *left, const void *right);
