/* Locations and their steps, compiled when a thread first comes there. */
#pragma once

#include "portfolio/explore/expression.h"

typedef struct {
    Bank bank;
    uint32_t slot;
    Expression *value;
} Update;

/* A step or probe, compiled. */
typedef struct {
    const Step *step;
    Expression *condition; /* the guard and `defined` */
    Expression **details;  /* the thread id and arguments; or the object, offset and size */
    Update *updates;       /* without those that nothing reads */
    uint32_t update_count;
    GQuark id_shape; /* of a create or join: equal for ids with the same sorts in the same order */
    bool has_inputs;
} Action;

/* A location, compiled. */
typedef struct {
    Action *failures, *accesses, *waits; /* the three kinds of probe, which follow the moves */
    uint32_t move_count, failure_count, access_count, wait_count;
    LocationKind kind;
    RoutineId routine;
    bool is_join;
    bool is_loop_head;
    bool has_open_guard; /* some move is enabled or not, depending on its inputs */
    bool is_total;       /* some move is plainly enabled in every state */
    bool is_exclusive;   /* plainly no two moves are enabled at once */
    Action moves[];
} Place;

Place *place_compile(Calculator *calculator, const Location *location);
void place_free(Place *place);
