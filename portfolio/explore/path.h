/* Symbols, and what a run has learnt about them.
 *
 * A symbol stands for an arbitrary value of a program variable: it is a TERM_VARIABLE whose
 * `version` is that variable, which gives it its range, and whose `variable` is a number of our
 * own. So a term's variable_mask tells which symbols it may hold. A path condition is a conjunction
 * over symbols. Questions about it go to the term normaliser, then to guessed models, and only then
 * to Z3. */
#pragma once

#include "portfolio/explore/model.h"

static inline Term symbol_new(const Program *program, uint32_t number, VariableId variable) {
    return term_variable((Symbol){.variable = number, .version = variable},
                         program_variable(program, variable)->sort);
}

typedef struct Paths Paths;

Paths *paths_new(const Program *program);
void paths_free(Paths *paths);

/* False only if `condition` cannot hold together with `path`. */
bool paths_allow(Paths *paths, Term path, Term condition);

/* Values in range under which `formula` holds, or NULL if none were found. */
Model *paths_solve(Paths *paths, Term formula);

/* Whether any question was allowed only because Z3 found no answer. */
bool paths_have_given_up(const Paths *paths);

/* The effort spent so far, where 1 is about the cost of a plain step. */
uint64_t paths_effort(const Paths *paths);
uint64_t paths_solver_calls(const Paths *paths);

/* The conjuncts of `path` that bear, directly or through others, on the symbols of `mask`. Leaving
 * out the rest only weakens it. */
Term path_slice(Term path, uint64_t mask);
