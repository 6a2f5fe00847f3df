/* Where the refinement engine's predicates come from.
 *
 * Nothing here is trusted: the search checks each Hoare triple before it relies on it, so a source
 * may guess. The search tracks, at each of its states, the set of predicates known to hold. */
#pragma once

#include "portfolio/refine/predicates/ledger.h"

typedef struct {
    Term variable;
    Term value;
} Update;

/* A step of one particular thread, with create, join and fresh numbers spelled out as guards and
 * updates. Variables carry their owners and have version 0. Those that the program calls inputs are
 * chosen anew each time, and the guard holds their ranges. Variables of the engine's own (thread
 * ids, counters) are added to the program that it passes. Equal transitions are the same pointer.
 */
typedef struct {
    ThreadName thread;
    StepId step; /* the first, if the transition joins several probes */
    Term guard;
    const Update *updates; /* all at once */
    uint32_t update_count;
} Transition;

/* A path to a bad state. The first transition has step NO_ID and sets the initial values; the last
 * one's guard says that the state is bad. */
typedef struct {
    const Program *program;
    const Transition *const *transitions;
    size_t length;
    /* For each of the `length` states before a transition, a number for its control state (all
     * threads' locations and the state of the order), the same in every round. Where a number
     * recurs, the trace has gone round a loop of the reduction. */
    const uint32_t *control;
} Trace;

/* The search's reduction, for sources that run it or solve it as a whole. Its states are numbers
 * that ignore the proof; state 0 is the one after `start`. */
typedef struct {
    const Transition *transition;
    uint32_t target; /* NO_ID for a bad state */
    /* NULL, or a transition with only a guard, to be passed first. */
    const Transition *condition;
} ReductionEdge;

typedef struct {
    const Program *program;
    const Transition *start;
    /* Appends the edges (ReductionEdge) that leave `state`, the most preferred first. */
    void (*edges)(void *context, uint32_t state, GArray *edges);
    /* Likewise, but where a step commutes with another only in some states, it has an edge for
     * each case. This is the reduction that the search has once it knows enough. May be NULL. */
    void (*conditional_edges)(void *context, uint32_t state, GArray *edges);
    /* The number that Trace.control has for this state. */
    uint32_t (*control)(void *context, uint32_t state);
    void *context;
    /* NULL, or a shared integer with no range that no step mentions. A predicate that mentions it
     * holds for all its values (see invariants/instance.h). */
    Term any_index;
} ReductionView;

typedef struct PredicateSource PredicateSource;

/* The `predicates` axis. */
extern const Axis predicates_axis;

/* The reduction and the ledger outlive the result. */
PredicateSource *predicate_source_new(Choice choice, const ReductionView *reduction, Ledger *ledger,
                                      uint64_t seed);
void predicate_source_free(PredicateSource *source);

/* Whether it is the source that guesses loop invariants. */
bool predicate_source_guesses(const PredicateSource *source);

/* Tells it of predicates (Term) that the search has got elsewhere. */
void predicate_source_note(PredicateSource *source, const GPtrArray *predicates);

typedef enum { TRACE_FEASIBLE, TRACE_INFEASIBLE, TRACE_UNDECIDED } TraceStatus;

/* Decides whether the trace can run. If it can, `initial` gets a Binding for each variable whose
 * arbitrary start matters, and inputs[i] (arrays that the caller made) those of transition i. */
TraceStatus trace_check(PredicateSource *source, const Trace *trace, GArray *initial,
                        GArray *const *inputs);

/* Appends to `predicates` (of Term) formulas over the state, without inputs, that together rule out
 * the infeasible trace and as many like it as can be found. `attempt` counts how often the search
 * has asked about this same trace before, in vain. Returns whether they come from invariants of its
 * loops, and so hold for any number of rounds. */
bool predicates_for_trace(PredicateSource *source, const Trace *trace, unsigned attempt,
                          GPtrArray *predicates);
