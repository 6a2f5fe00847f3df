#include "portfolio/explore/space.h"

Space *space_new(const Layout *layout, bool is_reduced, uint32_t thread_limit) {
    Space *space = g_new0(Space, 1);
    cases_init(&space->cases, layout);
    space->world = space->cases.world;
    packer_init(&space->packer, space->world);
    space->persistence = persistence_new(space->world);
    space->is_reduced = is_reduced;
    space->thread_limit = thread_limit;
    world_start(space->world);
    return space;
}

void space_free(Space *space) {
    persistence_free(space->persistence);
    packer_release(&space->packer);
    cases_release(&space->cases);
    g_free(space->movers);
    g_free(space);
}

void space_load(Space *space, const uint64_t *words) {
    World *world = space->world;
    packer_unpack(&space->packer, words);
    space->cases.used = space->used = recycler_survey(space->cases.recycler);
    if (space->capacity < world->thread_count) {
        space->capacity = 2 * world->thread_count;
        space->movers = g_renew(bool, space->movers, (size_t)3 * space->capacity);
        space->seeds = space->movers + space->capacity;
        space->chosen = space->seeds + space->capacity;
    }
    space->atomic_thread = NO_ID;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        if (world_place_of(world, thread)->kind == LOCATION_ATOMIC) {
            space->atomic_thread = thread;
        }
    }
}

static bool is_shut_out(const Space *space, uint32_t thread) {
    return space->atomic_thread != NO_ID && space->atomic_thread != thread;
}

static bool inspect_races_of(const Space *space, const Inspector *inspector, uint32_t first) {
    for (uint32_t second = first + 1; second < space->world->thread_count; second++) {
        bool is_repeat = second > first + 1 && world_has_twin_before(space->world, second);
        if (!is_repeat && !(is_shut_out(space, first) && is_shut_out(space, second)) &&
            inspect_races(inspector, first, second)) {
            return true;
        }
    }
    return false;
}

bool space_inspect(Space *space, const Inspector *inspector) {
    World *world = space->world;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        const Place *place = world_place_of(world, thread);
        if (place->failure_count + place->access_count == 0 ||
            world_has_twin_before(world, thread)) {
            continue;
        }
        if ((!is_shut_out(space, thread) && inspect_failures(inspector, thread)) ||
            (place->access_count > 0 && inspect_races_of(space, inspector, thread))) {
            return true;
        }
    }
    return inspect_deadlock(inspector);
}

/* 1 if one of the actions is enabled, 0 if none is, and anything else in doubt. */
static Value any_enabled(World *world, uint32_t thread, const Action *actions, uint32_t count) {
    Value answer = 0;
    for (uint32_t i = 0; i < count && answer != 1; i++) {
        Value condition = actions[i].condition->has_inputs
                              ? VALUE_ABSENT
                              : world_attempt(world, thread, &actions[i]);
        answer = condition != 0 ? condition : answer;
    }
    return answer;
}

static Value any_match(World *world, uint32_t thread, const Action *join) {
    if (join->has_inputs) {
        return VALUE_ABSENT;
    }
    Value answer = 0;
    world_attempt(world, thread, join);
    for (uint32_t other = 0; other < world->thread_count && answer != 1; other++) {
        Value match = world_match(world, join, other);
        answer = match != 0 ? match : answer;
    }
    return answer;
}

static void classify(Space *space, uint32_t thread) {
    World *world = space->world;
    const Place *place = world_place_of(world, thread);
    Value can_move = 0;
    if (place->is_join) {
        can_move = any_match(world, thread, &place->moves[0]);
    } else {
        can_move =
            place->is_total ? 1 : any_enabled(world, thread, place->moves, place->move_count);
    }
    space->movers[thread] = can_move != 0;
    space->seeds[thread] = (place->is_join ? can_move == 1 : can_move != 0) &&
                           any_enabled(world, thread, place->waits, place->wait_count) == 0;
}

bool space_choose(Space *space) {
    World *world = space->world;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        if (is_shut_out(space, thread) || world_has_twin_before(world, thread)) {
            space->movers[thread] = space->seeds[thread] = false;
        } else {
            classify(space, thread);
        }
        space->chosen[thread] = true;
    }
    if (!space->is_reduced ||
        !persistence_choose(space->persistence, space->movers, space->seeds, space->chosen)) {
        return false;
    }
    for (uint32_t thread = world->thread_count; thread-- > 1;) {
        space->chosen[thread - 1] |= space->chosen[thread] && world_has_twin_before(world, thread);
    }
    return true;
}
