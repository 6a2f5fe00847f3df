/* Transition diagrams whose functions commute: the class of systems that engine=bisim decides.
 *
 * A variable with few values is *control*, and may be given any value. Every other one is *data*,
 * and is assigned either a term without data, or a function of one data variable. Data variables
 * that are assigned from each other form a family, and a family's functions must commute. */
#pragma once

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/fair_system.h"
#include "shared/solver/solver.h"

typedef struct {
    const Program *program;
    GArray *rules; /* Link, with no choice in a value for data; `label` is its link's index */
    GPtrArray *variables; /* Term: all but the inputs */
    GPtrArray *storage;
    bool has_function; /* some data is more than copied and reset */
} Diagram;

/* NULL, with `reason` set, if the links are outside the class. Without a solver, functions count as
 * commuting if they do so on a few numbers. */
Diagram *diagram_new(const Program *program, const GArray *links, Solver *solver,
                     const char **reason);
void diagram_free(Diagram *diagram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagram, diagram_free)

/* Whether the program's steps, taken one by one, seem to be in the class and to need it. */
bool program_suits_diagram(const Program *program);

bool diagram_is_input(const Diagram *diagram, Term variable);
bool diagram_is_data(const Diagram *diagram, Term variable);

/* The data variables of a term. */
GPtrArray *diagram_data_in(const Diagram *diagram, Term term);

/* The data variable from which a rule computes `variable`; NULL if it is reset. */
Term diagram_source(const Diagram *diagram, const Link *rule, Term variable);

/* A function is a term over this variable. */
static inline Term function_argument(void) { return formula_auxiliary(1, SORT_INTEGER); }
