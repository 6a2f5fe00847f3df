/* A running program: its shared values and its threads' frames, which steps change in place and
 * which can be wound back. Every search of this engine takes its steps here. */
#pragma once

#include "portfolio/explore/place.h"

/* A move in the journal. Its draws reach from the end of the move before up to `draw_end`. */
typedef struct {
    uint32_t thread;
    StepId step;
    uint32_t joined; /* a thread, or NO_ID */
    uint32_t draw_end;
} Event;

typedef struct {
    Value *place;
    Value value;
} Undo;

typedef struct {
    Calculator calculator;
    const Program *program;
    const Layout *layout;
    Value *shared;
    Value *starts;  /* NULL, or by slot of `shared`: VALUE_ABSENT for an arbitrary value */
    Value **frames; /* threads are numbered as they are created */
    uint32_t *frame_capacities;
    uint32_t thread_count, thread_capacity;
    Undo *undo;
    size_t undo_count, undo_capacity;
    Place **places; /* by location, made on demand */
    Value *results; /* scratch, for simultaneous assignments */
    GArray
        *events; /* Event, and NULL unless there is a journal; its first draws precede any move */
    uint32_t initial_draw_count;
} World;

/* A moment to wind back to. */
typedef struct {
    size_t undo_count;
    uint32_t thread_count;
    uint32_t event_count;
} Mark;

/* The world has no thread until it is started. */
World *world_new(const Layout *layout, Chooser *chooser);
void world_free(World *world);

/* From now on, records all moves and draws. */
void world_keep_journal(World *world);
void world_drop_journal(World *world);

/* Builds the initial tables now, for all starts to come. Their place in the pool must stay. */
void world_keep_starts(World *world);

/* Goes to the initial state, forgetting all history. */
void world_start(World *world);

/* Makes room for the frame of one more thread, and returns it without any contents. */
Value *world_add_frame(World *world, RoutineId routine);

static inline const Place *world_place(World *world, LocationId location) {
    Place **place = &world->places[location];
    if (!*place) {
        *place = place_compile(&world->calculator, program_location(world->program, location));
    }
    return *place;
}

static inline LocationId world_location(const World *world, uint32_t thread) {
    return (LocationId)world->frames[thread][FRAME_LOCATION];
}

static inline const Place *world_place_of(World *world, uint32_t thread) {
    return world_place(world, world_location(world, thread));
}

/* In a state that was unpacked: whether the thread is just like the one before it. Whatever it can
 * do, that one can, with the same result. */
static inline bool world_has_twin_before(const World *world, uint32_t thread) {
    return thread > 0 &&
           world->frames[thread][FRAME_RECORD] == world->frames[thread - 1][FRAME_RECORD];
}

void world_grow_undo(World *world);

/* Changes a shared value or a slot of a frame. */
static inline void world_write(World *world, Value *place, Value value) {
    if (world->undo_count == world->undo_capacity) {
        world_grow_undo(world);
    }
    world->undo[world->undo_count++] = (Undo){place, *place};
    *place = value;
}

/* Raises SHARED_NEXT_NAME or SHARED_NEXT_SYMBOL, and returns it. */
static inline Value world_count_up(World *world, unsigned counter) {
    world_write(world, &world->shared[counter], world->shared[counter] + 1);
    return world->shared[counter];
}

static inline Term world_path(const World *world) {
    return value_to_term(NULL, world->shared[SHARED_PATH], SORT_BOOLEAN);
}

/* Adds to the path condition. */
static inline void world_assume(World *world, Value condition) {
    Value *path = &world->shared[SHARED_PATH];
    world_write(world, path, value_and(*path, condition));
}

static inline Mark world_mark(const World *world) {
    return (Mark){world->undo_count, world->thread_count, world->events ? world->events->len : 0};
}

void world_rewind(World *world, Mark mark);

/* Forgets the draws that no move of the journal has taken. */
void world_drop_draws(World *world);

/* From now on, expressions read this thread's locals. */
static inline void world_turn_to(World *world, uint32_t thread) {
    Calculator *calculator = &world->calculator;
    calculator->epoch += calculator->banks[BANK_FRAME] != world->frames[thread];
    calculator->banks[BANK_FRAME] = world->frames[thread];
}

/* Begins to look at a step or probe of a thread, with new inputs, and returns its guard and
 * `defined`. For a join that is true: see world_match. */
static inline Value world_attempt(World *world, uint32_t thread, const Action *action) {
    Calculator *calculator = &world->calculator;
    world_turn_to(world, thread);
    calculator->epoch += action->has_inputs;
    if (world->events) {
        world_drop_draws(world);
    }
    calculator->is_in_guard = true;
    Value condition = evaluate(calculator, action->condition);
    calculator->is_in_guard = false;
    return condition;
}

/* The following go on with the action that was last attempted. */

/* Whether `other`, finished or not, has the id that a join names. */
Value world_has_id(World *world, const Action *join, uint32_t other);

/* Whether `other` has finished, and is a thread that the join takes. */
Value world_match(World *world, const Action *join, uint32_t other);

/* Takes the step; `joined` is NO_ID but for a join. */
void world_take(World *world, uint32_t thread, const Action *action, uint32_t joined);

/* Makes only the assignments of a step or probe. */
void world_assign(World *world, const Action *action);

/* Enters a probe in the journal, if there is one. */
void world_note(World *world, uint32_t thread, const Action *action, uint32_t joined);
