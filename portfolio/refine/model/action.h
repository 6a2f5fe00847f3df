/* Actions: the steps and probes of the program, each for particular thread instances. */
#pragma once

#include "portfolio/refine/model/instances.h"
#include "portfolio/refine/predicates/predicates.h"

typedef enum {
    ACTION_START, /* sets the initial values */
    ACTION_MOVE,
    /* The rest are alarms: never taken, and their guard says that the state is bad. */
    ACTION_FAIL,
    ACTION_NO_ROOM, /* a create that finds all its slots taken */
    ACTION_RACE,
    ACTION_DEADLOCK,
    /* These only become parts of races and deadlocks. */
    ACTION_ACCESS,
    ACTION_BLOCKED,
} ActionKind;

typedef struct {
    uint32_t thread;
    StepId step;
    /* The slot that a move creates or joins; in a deadlock, the finished ones that a join lets be.
     */
    ThreadSet partners;
} Part;

typedef struct {
    Transition transition; /* first, so that a transition leads back to its action */
    uint32_t id;           /* dense */
    ActionKind kind;
    const Step *step;  /* of the first part; NULL for the start */
    ThreadSet threads; /* of all parts */
    uint32_t part_count;
    const Part *parts;
} Action;

typedef struct Actions Actions;

/* The instances outlive the result. Actions are made on demand, and live as long as it does. */
Actions *actions_new(const Instances *instances);
void actions_free(Actions *actions);

const Instances *actions_instances(const Actions *actions);

/* The one action with these parts. */
const Action *actions_get(Actions *actions, ActionKind kind, uint32_t count, const Part *parts);

const Action *actions_start(Actions *actions);

/* All actions (const Action *) of one thread at a location, whatever the other threads' state. */
const GPtrArray *actions_at(Actions *actions, unsigned thread, LocationId location);

/* The slots that a create may fill or a join may empty; none for other steps. */
ThreadSet actions_partners(Actions *actions, unsigned thread, const Step *step);

/* A name for certificates, which the caller frees. It is the same in every process. */
char *action_name(const Action *action);

static inline unsigned action_thread(const Action *action) { return action->parts[0].thread; }
static inline ThreadSet action_partners(const Action *action) { return action->parts[0].partners; }
