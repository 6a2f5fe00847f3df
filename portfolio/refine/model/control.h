/* Control states: where every thread stands, and the state of the preference order. They are made
 * on demand, and know nothing of the proof. */
#pragma once

#include "portfolio/reduction/order.h"
#include "portfolio/refine/model/twins.h"

typedef struct Control Control;

typedef struct {
    const Action *action;
    Control *target; /* NULL until controls_follow is asked */
} Edge;

struct Control {
    uint32_t id; /* dense */
    OrderState order;
    uint32_t slot_count;
    LocationId *locations; /* by slot; NO_ID for an empty one */
    ThreadSet unfinished;
    uint8_t *ranked; /* the threads that have an edge, the most preferred first */
    uint32_t ranked_count;
    Edge *edges; /* grouped by thread, in that ranking */
    uint32_t edge_count;
    const Action **alarms; /* all that can be on here */
    uint32_t alarm_count;
};

typedef struct Controls Controls;

/* `is_watched` says, by step, which probes to raise alarms for; a race belongs to the probe with
 * the lower id. The arguments outlive the result. */
Controls *controls_new(Actions *actions, const Order *order, const Twins *twins,
                       const bool *is_watched, bool watches_deadlock);
void controls_free(Controls *controls);

/* From now on, the seed decides in which order one thread's edges are listed; under 0 it is the
 * program's. That changes which path a search meets first, but not which paths there are. */
void controls_shuffle_branches(Controls *controls, uint64_t seed);

/* The start action, and the state that it leads to. */
Edge controls_start(Controls *controls);

Control *controls_follow(Controls *controls, const Control *from, Edge *edge);
