/* A counterexample: who takes which step, with every choice that the run depends on. */
#pragma once

#include "shared/program/program.h"

/* A value is a term without variables; an array is stores over a TERM_FILLED. */
typedef struct {
    VariableId variable;
    ThreadName owner; /* of a local's initial value; otherwise THREAD_NONE */
    Term value;
    /* NULL, but for an input in a lasso's loop that depends on the state at the start of the round.
     * Then `value` is only an example. */
    Term rule;
} Binding;

typedef struct {
    ThreadName thread;
    StepId step;
    ThreadName joined; /* for a STEP_JOIN */
    uint32_t first_input, input_count;
} Move;

/* A part of a trap: the states at this location that satisfy a formula, whose locals have no owner.
 */
typedef struct {
    LocationId location;
    Term formula;
} Snare;

/* The last moves are the probes that are on in the bad state: one STEP_FAIL, two STEP_ACCESS, or
 * the STEP_BLOCKED of each thread in a deadlock (threads that wait to join need no move).
 * An arbitrary value that is not bound is the one in range nearest to 0; a fresh one is drawn. */
typedef struct {
    GArray *initial; /* Binding, for variables that start arbitrary */
    GArray *moves;   /* Move */
    GArray *inputs;  /* Binding, a run of them for each move */
    /* NULL but for a lasso, whose moves from `loop_start` on are repeated for ever.
     * The formula holds before them, and from any state in which it holds they can be taken
     * and lead to another such state. Its locals carry their owners. A loop without moves stands
     * for the last state of a run that has ended. */
    Term recurrent;
    uint32_t loop_start;
    /* Snare. If there are any, the loop is only the first round: `recurrent` is one of them, and
     * from each the run's one thread can go on to another. See trap.h. */
    GArray *trap;
    GArray *rewrites; /* uint32_t: the whole run of a rewriting system; see rewriting/run.h */
} Schedule;

Schedule *schedule_new(void);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

void schedule_bind_initial(Schedule *schedule, VariableId variable, ThreadName owner, Term value);
void schedule_add_move(Schedule *schedule, ThreadName thread, StepId step, ThreadName joined);

/* Gives an input of the last move its value. */
void schedule_bind_input(Schedule *schedule, VariableId input, Term value);
