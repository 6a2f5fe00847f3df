/* The judge of counterexamples: a plain interpreter that shares no code with any search. */
#pragma once

#include "shared/run/schedule.h"

typedef enum {
    REPLAY_VIOLATION, /* the run is real, and ends in a bad state or a loop that is a counterexample
                       */
    REPLAY_UNSUPPORTED, /* it reaches something that is not modelled, or rests on a guess */
    REPLAY_UNDEFINED,   /* a step's `defined` is false */
    REPLAY_INVALID,     /* it is no run, or its last state is not bad */
} ReplayStatus;

typedef struct {
    ReplayStatus status;
    Property violated;  /* for REPLAY_VIOLATION */
    uint32_t move;      /* where the replay ended */
    const char *reason; /* interned; for the other statuses */
} Replay;

typedef struct Machine Machine;

/* Called before each move, once its inputs are bound and it is known to be enabled. */
typedef void (*ReplayObserver)(const Machine *machine, const Move *move, void *context);

/* Runs any schedule, however malformed, in time linear in its length. `observe` may be NULL. */
Replay replay(const Program *program, const Schedule *schedule, ReplayObserver observe,
              void *context);

/* The present value of an integer or Boolean term of a step, as `thread` reads it. False if it does
 * not fit a Number. */
bool machine_evaluate(const Machine *machine, ThreadName thread, Term term, Number *value);
