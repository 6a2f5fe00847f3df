/* A random program while it is being written. */
#pragma once

#include "shared/program/program.h"

enum { SCALAR_COUNT = 3, LOCK_COUNT = 2, REGISTER_COUNT = 2, GREATEST_VALUE = 3 };

/* Each program uses only some of these, so that many stay within every engine's reach. */
typedef enum {
    WITH_LOCKS = 1 << 0,
    WITH_ARRAYS = 1 << 1,
    WITH_INPUTS = 1 << 2,
    WITH_ARBITRARY_STARTS = 1 << 3,
    WITH_UNDEFINED = 1 << 4,
    WITH_ATOMICS = 1 << 5,
    WITH_LOOPS = 1 << 6,
    WITH_SPINNING = 1 << 7,
    WITH_OBJECTS = 1 << 8,
    WITH_COUNTER = 1 << 9,
    WITH_ASSUMPTIONS = 1 << 10,
    WITH_NESTED_THREADS = 1 << 11,
    WITH_THREAD_LOOPS = 1 << 12,
    WITH_RACES = 1 << 13,
    WITH_STOPS = 1 << 14,
    LAST_FEATURE = WITH_STOPS,
} Feature;

typedef struct {
    GRand *random;
    Program *program;
    unsigned features;
    unsigned scalar_count;
    /* Scalars, cells and registers range from 0 to GREATEST_VALUE. */
    Term scalars[SCALAR_COUNT], locks[LOCK_COUNT];
    Term flag;
    Term counter; /* without a range; only added to, and only finitely often */
    Term array;
    Term published, heap; /* a fresh object or 0, and a cell for each object */
    Term input, fresh;
} Draft;

/* The routine that is being written, and the place in it. */
typedef struct {
    Draft *draft;
    RoutineId routine;
    LocationId at;
    Term registers[REGISTER_COUNT];
    Term pointer;
    unsigned depth;
    unsigned held_locks; /* a bit for each */
    bool is_atomic;
    bool is_spinning; /* in a loop that may never end */
} Cursor;

static inline unsigned draft_pick(const Draft *draft, unsigned count) {
    return (unsigned)g_rand_int_range(draft->random, 0, (gint32)count);
}
static inline bool draft_one_in(const Draft *draft, unsigned count) {
    return draft_pick(draft, count) == 0;
}
static inline bool draft_has(const Draft *draft, Feature feature) {
    return (draft->features & feature) != 0;
}

/* Adds an integer local, from 0 to `high`, that starts as `initial` (which may be NULL). */
Term cursor_add_local(const Cursor *cursor, const char *name, Number high, Term initial);
LocationId cursor_add_location(const Cursor *cursor);

/* Adds the step from the cursor to `to`, or to a new location if that is NO_ID, and goes there. */
void cursor_step(Cursor *cursor, Step step, LocationId to);
void cursor_assign(Cursor *cursor, Term variable, Term value);

/* Adds a STEP_FAIL for some combination of values. */
void cursor_add_failure(const Cursor *cursor);

/* Writes `body` as a loop of two rounds; it gets the loop's index. */
typedef void (*LoopBody)(Cursor *cursor, Term index, const void *context);
void cursor_write_loop(Cursor *cursor, LoopBody body, const void *context);

void cursor_write_statements(Cursor *cursor, unsigned count);

/* A program with many probes, of which any number may fail. It is sealed. */
Program *draft_program(GRand *random);
