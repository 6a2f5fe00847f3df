/* From what a search has found to a schedule that has been replayed. */
#pragma once

#include "portfolio/explore/inspect.h"
#include "shared/run/schedule.h"

/* A run whose wide inputs are still open. Threads are numbered as they are created. */
typedef struct {
    GArray *events; /* Event; the last `probe_count` are the probes of the bad state */
    GArray *draws;  /* Draw; only plain values count */
    uint32_t probe_count;
    StepKind kind;
} Sketch;

/* Either a schedule, or why there is none. */
typedef struct {
    Schedule *schedule;
    const char *reason;
    bool is_real; /* the run exists, though it may reach what is not modelled */
} Witness;

/* Replays the journal of a world. `model` gives the values of its symbols. */
Witness witness_from_journal(const World *world, Model *model);

/* Follows the sketch through a program with the same numbering, and finds inputs for it. */
Witness witness_from_sketch(const Layout *layout, const Sketch *sketch);
