/* Looks for the probes that make a state bad. */
#pragma once

#include "portfolio/explore/cases.h"

typedef struct {
    uint32_t thread;
    const Action *action;
} Probe;

/* One failure, two accesses, or the waits of a deadlock. */
typedef struct {
    StepKind kind;
    const Probe *probes;
    uint32_t count;
} Violation;

/* The first probe's step; one past the last step for a deadlock of joins alone. */
static inline StepId violation_key(const Program *program, const Violation *violation) {
    return violation->count > 0 ? violation->probes[0].action->step->id : program->steps->len;
}

static inline bool violation_is_unsupported(const Violation *violation) {
    return violation->kind == STEP_FAIL && violation->probes[0].action->step->violated == 0;
}

typedef struct {
    World *world;
    Paths *paths;
    Cases *cases; /* may be NULL */
    GArray *roles;
    /* Is told of each violation, whose probes are then the last moves in the journal if there is
     * one. Returns whether to stop; the functions below then return true. */
    bool (*report)(const Violation *violation, Value condition, void *context);
    void *context;
} Inspector;

/* Fills in `roles`, or frees it. */
void inspector_init(Inspector *inspector);
void inspector_release(Inspector *inspector);

/* The condition under which the violation happens in the present state. */
Value violation_condition(const Inspector *inspector, const Violation *violation);

/* These three leave it to the caller that no other thread is at an atomic location. */
bool inspect_failures(const Inspector *inspector, uint32_t thread);
bool inspect_races(const Inspector *inspector, uint32_t first, uint32_t second);
bool inspect_deadlock(const Inspector *inspector);
