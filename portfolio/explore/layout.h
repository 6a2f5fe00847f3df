/* Where the variables of a program lie: in one row of shared values, and in a frame for each
 * thread. */
#pragma once

#include "shared/program/liveness.h"

/* The first slots of the shared row. */
enum {
    SHARED_PATH,        /* what is known of the symbols: a Boolean */
    SHARED_NEXT_NAME,   /* counts fresh numbers that are never used again */
    SHARED_NEXT_SYMBOL, /* likewise for symbols */
    SHARED_VARIABLES,
};

/* The first slots of a frame. The thread's id follows them, then its locals. */
enum {
    FRAME_LOCATION, /* NO_ID once the thread has been joined */
    FRAME_RECORD,   /* the thread's packed form, or 0 if it has changed since */
    FRAME_ID_SHAPE, /* as in Action; 0 if no join can take the thread */
    FRAME_ID,
};

typedef struct {
    uint32_t count;
    uint32_t slots[];
} SlotList;

typedef struct {
    const Program *program;
    Liveness *liveness;
    uint32_t *slots; /* by variable; NO_ID for inputs, and for shared ones never read */
    VariableId *shared_variables; /* by slot */
    uint32_t changing_count;      /* the shared slots below this are those that steps assign */
    uint32_t shared_count;
    uint32_t id_length;    /* room for the longest id; 0 if no thread is ever joined */
    uint32_t *frame_sizes; /* by routine */
    bool has_joins;
    bool has_results;      /* some join takes any */
    SlotList **live_slots; /* by location, made on demand */
} Layout;

Layout *layout_new(const Program *program);
void layout_free(Layout *layout);

const SlotList *layout_find_live_slots(const Layout *layout, LocationId location);

/* The slots of a frame that matter at a location: the id, and the live locals. */
static inline const SlotList *layout_live_slots(const Layout *layout, LocationId location) {
    const SlotList *list = layout->live_slots[location];
    return list ? list : layout_find_live_slots(layout, location);
}
