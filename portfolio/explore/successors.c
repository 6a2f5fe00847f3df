/* The edges of the graph that space.h describes. */
#include "portfolio/explore/space.h"

/* Stopping early is always sound: it only stores one more state. */
enum { MAX_RUN = 4096, MAX_SYMBOLS_IN_RUN = 8 };

static bool may_take(Space *space, uint32_t thread, const Action *action) {
    if (!cases_decide(&space->cases, world_attempt(space->world, thread, action))) {
        return false;
    }
    bool is_over =
        action->step->kind == STEP_CREATE && space->world->thread_count >= space->thread_limit;
    space->has_hit_limit |= is_over;
    return !is_over;
}

static bool is_any_on(Space *space, uint32_t thread, const Action *probes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (cases_decide(&space->cases, world_attempt(space->world, thread, &probes[i]))) {
            return true;
        }
    }
    return false;
}

/* NULL unless exactly one step is enabled. It is then the one that was last attempted. */
static const Action *only_move(Space *space, uint32_t thread, const Place *place) {
    const Action *found = NULL;
    for (uint32_t i = 0; i < place->move_count; i++) {
        if (may_take(space, thread, &place->moves[i])) {
            if (found) {
                return NULL;
            }
            found = &place->moves[i];
            if (place->is_exclusive) {
                return found;
            }
        }
    }
    bool was_last = found == &place->moves[place->move_count - 1];
    return found && (was_last || may_take(space, thread, found)) ? found : NULL;
}

static uint32_t only_match(Space *space, const Action *join) {
    uint32_t found = NO_ID;
    for (uint32_t other = 0; other < space->world->thread_count; other++) {
        if (cases_decide(&space->cases, world_match(space->world, join, other))) {
            if (found != NO_ID) {
                return NO_ID;
            }
            found = other;
        }
    }
    return found;
}

/* Returns the step, or NULL if there is not just one way to go; then the caller winds back. */
static const Step *take_only_step(Space *space, uint32_t thread, const Place *place) {
    if (is_any_on(space, thread, place->failures, place->failure_count) ||
        is_any_on(space, thread, place->waits, place->wait_count)) {
        return NULL;
    }
    const Action *action = only_move(space, thread, place);
    uint32_t joined = action && place->is_join ? only_match(space, action) : NO_ID;
    if (!action || space->cases.has_forked || (place->is_join && joined == NO_ID)) {
        return NULL;
    }
    world_take(space->world, thread, action, joined);
    return space->cases.has_forked ? NULL : action->step;
}

/* Notices, by Brent's method, when a thread that runs alone seems to go round in circles. */
typedef struct {
    uint64_t saved;
    uint32_t rounds;
} CycleWatch;

static bool is_repeating(CycleWatch *watch, const World *world, uint32_t thread) {
    if (watch->rounds++ == 0) {
        return false;
    }
    LocationId location = world_location(world, thread);
    const SlotList *live = layout_live_slots(world->layout, location);
    uint64_t hash = hash_mix(
        location, pool_hash((const uint64_t *)world->shared, world->layout->changing_count));
    for (uint32_t i = 0; i < live->count; i++) {
        hash = hash_mix(hash, (uint64_t)world->frames[thread][live->slots[i]]);
    }
    if (hash == watch->saved) {
        return true;
    }
    watch->saved = (watch->rounds & (watch->rounds - 1)) == 0 ? hash : watch->saved;
    return false;
}

static bool runs_alone(Space *space, uint32_t thread, const Place *place, const Step *last) {
    if (place->kind == LOCATION_ATOMIC) {
        return place->access_count == 0;
    }
    return persistence_is_alone(space->persistence, thread, last);
}

static bool has_started_atomic_thread(World *world, const Step *step) {
    return step->kind == STEP_CREATE &&
           world_place_of(world, world->thread_count - 1)->kind == LOCATION_ATOMIC;
}

static void run_on(Space *space, uint32_t thread, const Step *first) {
    World *world = space->world;
    Cases *cases = &space->cases;
    CycleWatch watch = {0};
    const Step *taken = first;
    const Step *last = NULL; /* what persistence_is_alone has yet to be told */
    for (unsigned length = 0; length < MAX_RUN; length++) {
        const Place *place = world_place_of(world, thread);
        if (place->move_count == 0 || has_started_atomic_thread(world, taken) ||
            !runs_alone(space, thread, place, last) ||
            (place->is_loop_head && is_repeating(&watch, world, thread)) ||
            __builtin_popcountll(cases->used.symbols ^ space->used.symbols) > MAX_SYMBOLS_IN_RUN) {
            return;
        }
        Mark mark = world_mark(world);
        cases->has_forked = false;
        taken = take_only_step(space, thread, place);
        if (!taken) {
            world_rewind(world, mark);
            return;
        }
        last = place->kind == LOCATION_ATOMIC ? NULL : taken;
        space->step_count++;
    }
}

static void take_and_emit(Space *space, uint32_t thread, const Action *action, uint32_t joined) {
    world_take(space->world, thread, action, joined);
    if (space->is_reduced) {
        space->cases.is_single = true;
        run_on(space, thread, action->step);
        space->cases.is_single = false;
    }
    if (persistence_expects_checks(space->persistence)) {
        recycler_collect(space->cases.recycler);
        space->emit(space, space->context);
    }
}

static void expand_action(Space *space, uint32_t thread, const Action *action, uint32_t joined) {
    World *world = space->world;
    Mark mark = world_mark(world);
    do {
        space->cases.used = space->used;
        space->step_count++;
        if (may_take(space, thread, action) &&
            (joined == NO_ID || cases_decide(&space->cases, world_match(world, action, joined)))) {
            take_and_emit(space, thread, action, joined);
        }
        world_rewind(world, mark);
    } while (cases_advance(&space->cases));
}

static void expand_thread(Space *space, uint32_t thread) {
    World *world = space->world;
    const Place *place = world_place_of(world, thread);
    for (uint32_t i = 0; !place->is_join && i < place->move_count; i++) {
        expand_action(space, thread, &place->moves[i], NO_ID);
    }
    for (uint32_t other = 0; place->is_join && other < world->thread_count; other++) {
        if (world_place_of(world, other)->kind == LOCATION_FINISHED &&
            !world_has_twin_before(world, other)) {
            expand_action(space, thread, &place->moves[0], other);
        }
    }
}

void space_expand(Space *space, bool is_chosen) {
    World *world = space->world;
    world->calculator.epoch++;
    calculator_allow_splits(&world->calculator, true);
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        if (space->movers[thread] && space->chosen[thread] == is_chosen) {
            expand_thread(space, thread);
        }
    }
    calculator_allow_splits(&world->calculator, false);
}
