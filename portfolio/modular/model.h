/* The program as the analysis reads it: Booleans have become integers, assignments that no probe
 * depends on are gone, and there is room for ghost variables. Steps and variables keep their ids.
 */
#pragma once

#include "shared/program/liveness.h"

typedef struct Action Action;
struct Action {
    const Step *step;
    Term test;            /* the step's guard */
    Term guard;           /* the same, with what is assumed to be defined */
    GPtrArray *targets;   /* Term: the variables assigned */
    GPtrArray *values;    /* Term: one for each target */
    GPtrArray *arguments; /* Term: of a STEP_CREATE; NULL where nothing depends on it */
    Access access;
    GPtrArray *terms;     /* all of these */
    GPtrArray *reads;     /* Term: the variables that all these read */
    GPtrArray *cells;     /* Term: the array cells that they read */
    uint64_t shared_mask; /* of the shared variables read or assigned */
    Action *aftermath; /* of a valid-memtrack probe, if blocks are tracked: with its assignments */
};

typedef struct {
    const Program *program;
    GArray *variables;  /* Variable: the program's, then ghosts */
    Action *actions;    /* by step */
    bool *is_relevant;  /* by variable of the program */
    GPtrArray *goals;   /* Term: the negated guards of some failures that are not settled */
    bool tracks_blocks; /* all variables with a role are */
    Liveness *liveness;
} Model;

/* Probes that are `settled` (by step) make nothing relevant. If `is_detailed`, what a step's
 * `defined` says of relevant variables joins its guard, and a valid-memtrack probe makes every
 * variable with a role relevant. */
Model *modular_model_new(const Program *program, const bool *settled, bool is_detailed);
void modular_model_free(Model *model);

Term model_term(const Model *model, VariableId variable);

/* A value in the program, or NULL, as the model writes it. */
Term model_translate(Term term);

/* A new integer variable, with no value yet. A local one belongs to every routine. */
Term model_add_ghost(Model *model, const char *name, VariableKind kind);

/* A new ghost that starts at 0 throughout. */
Term model_add_counter(Model *model, const char *name, VariableKind kind, Sort sort);
void model_add_assignment(const Model *model, Action *action, Term target, Term value);

static inline const Variable *model_variable(const Model *model, Term variable) {
    return &g_array_index(model->variables, Variable, variable->symbol.variable);
}
static inline bool model_is_ghost(const Model *model, Term variable) {
    return variable->symbol.variable >= model->program->variables->len;
}
bool model_is_shared(const Model *model, Term variable);

/* Whether a thread may read the value that its local, which is no ghost, starts with. */
bool model_reads_start(const Model *model, VariableId local);

/* The value that the action gives a variable; the variable itself if it keeps its value. */
Term action_value(const Action *action, Term variable);
