/* One run of the analysis by cells, and the interfaces between its parts.
 *
 * The *opening* is what the first thread does alone while it has only one way to go. It is simply
 * run. From there on each thread is followed on its own through all its stances, and each read may
 * give any value that the cell had after the opening or that some thread writes. A round in which
 * no cell gets another value covers every run, by induction on its length. */
#pragma once

#include "portfolio/modular/cells/stance.h"

/* A step between two stances, by their numbers. */
typedef struct {
    uint32_t from, to;
    RoutineId routine;
} Arc;

/* An arc on which something is added to a cell, or a thread is started. */
typedef struct {
    uint32_t arc;
    Number amount;
} Booking;

typedef struct {
    Model *model;
    Heap *heap;
    uint64_t work_limit;
    const Step *open; /* NULL, or the step or probe that the analysis could not get past */
    /* Of the last round: */
    GPtrArray *stances;    /* GBytes, each a Stance */
    GHashTable *numbers;   /* the same -> its place there */
    GArray *arcs;          /* Arc */
    GHashTable *additions; /* Slot -> GArray of Booking */
    GHashTable *starts;    /* Routine -> GArray of Booking */
} Survey;

static inline const Stance *survey_stance(const Survey *survey, uint32_t number) {
    return g_bytes_get_data(survey->stances->pdata[number], NULL);
}

static inline Case survey_case(const Survey *survey, const Stance *stance, const Action *action) {
    return (Case){survey->heap, stance, action, .work_limit = survey->work_limit};
}

/* Each of these returns false or NULL, with `open` set, if it cannot go on. */

/* ---- successor.c ---- */

/* The stance after a step, with the locals that are live by `liveness`. A local is noted as a
 * reading of a cell only if `keeps_sources`. Free it with g_free. */
Stance *successor_of(const Case *way, const Liveness *liveness, bool keeps_sources);

/* The first stance of the child of a STEP_CREATE; with NULL, that of the first thread. */
Stance *successor_child(const Model *model, const Case *create, const Liveness *liveness);

/* Takes and releases locks in `after`, for a change that the step makes. Returns whether it may
 * free a cell that the thread does not hold. */
bool successor_update_locks(const Case *way, Change change, Stance *after);

/* ---- opening.c ---- */

/* Runs the opening and checks its probes. Returns the stance at which it ends. */
Stance *opening_run(Survey *survey);

/* ---- rounds.c ---- */

bool rounds_run(Survey *survey, const Stance *first);

/* ---- tallies.c ---- */

/* Gives each loose cell its bound. */
void tallies_bound_cells(const Survey *survey);

/* ---- checks.c ---- */

/* Whether the guard of a failure is false in this case. */
bool checks_is_off(Case *way, void *unused);

/* Whether the finished rounds rule out every failure and race. */
bool checks_pass(Survey *survey);
