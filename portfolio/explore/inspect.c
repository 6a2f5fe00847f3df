#include "portfolio/explore/inspect.h"

#include "portfolio/explore/memtrack.h"

void inspector_init(Inspector *inspector) {
    inspector->roles = variables_with_roles(inspector->world->program);
}

void inspector_release(Inspector *inspector) { g_array_unref(inspector->roles); }

static bool loses_block(const Inspector *inspector, Probe probe) {
    Mark mark = world_mark(inspector->world);
    world_assign(inspector->world, probe.action);
    bool loses = has_lost_block(inspector->world, inspector->roles);
    world_rewind(inspector->world, mark);
    return loses;
}

/* A symbolic pointer reaches nothing, but it may be a plain one in each case of its index. */
static bool loses_block_in_some_case(const Inspector *inspector, Probe probe) {
    World *world = inspector->world;
    Cases *cases = inspector->cases;
    Mark mark = world_mark(world);
    Mentions used = cases->used;
    bool loses = false;
    calculator_allow_splits(&world->calculator, true);
    do {
        loses |= cases_decide(cases, world_attempt(world, probe.thread, probe.action)) &&
                 loses_block(inspector, probe);
        world_rewind(world, mark);
        cases->used = used;
    } while (cases_advance(cases));
    calculator_allow_splits(&world->calculator, false);
    return loses;
}

static Value failure_condition(const Inspector *inspector, Probe probe) {
    World *world = inspector->world;
    Value condition = world_attempt(world, probe.thread, probe.action);
    if (condition != 0 && (probe.action->step->violated & PROPERTY_VALID_MEMTRACK)) {
        bool loses = loses_block(inspector, probe) &&
                     (inspector->cases == NULL || loses_block_in_some_case(inspector, probe));
        condition = loses ? condition : 0;
    }
    world_note(world, probe.thread, probe.action, NO_ID);
    return condition;
}

enum { OBJECT, OFFSET, SIZE, PART_COUNT };

static Value read_access(World *world, Probe probe, Value *parts) {
    Value condition = world_attempt(world, probe.thread, probe.action);
    for (unsigned i = 0; condition != 0 && i < PART_COUNT; i++) {
        parts[i] = evaluate(&world->calculator, probe.action->details[i]);
    }
    world_note(world, probe.thread, probe.action, NO_ID);
    return condition;
}

static Access access_at(Probe probe, const Value *parts) {
    Access access = probe.action->step->access;
    access.object = value_to_term(NULL, parts[OBJECT], SORT_INTEGER);
    access.offset = value_to_term(NULL, parts[OFFSET], SORT_INTEGER);
    access.size = value_to_term(NULL, parts[SIZE], SORT_INTEGER);
    return access;
}

/* A shortcut for the common case, which builds no terms. */
static bool are_plainly_apart(const Value *first, const Value *second) {
    for (unsigned i = 0; i < PART_COUNT; i++) {
        if (!value_is_plain(first[i]) || !value_is_plain(second[i])) {
            return false;
        }
    }
    return first[OBJECT] != second[OBJECT] ||
           (Number)first[OFFSET] + first[SIZE] <= second[OFFSET] ||
           (Number)second[OFFSET] + second[SIZE] <= first[OFFSET];
}

static Value race_condition(World *world, const Probe *probes) {
    Value first[PART_COUNT] = {0};
    Value second[PART_COUNT] = {0};
    Value condition = read_access(world, probes[0], first);
    if (condition != 0) {
        condition = value_and(condition, read_access(world, probes[1], second));
    }
    if (condition == 0 || are_plainly_apart(first, second)) {
        return 0;
    }
    Access accesses[] = {access_at(probes[0], first), access_at(probes[1], second)};
    return value_and(condition, value_from_term(NULL, access_conflict(&accesses[0], &accesses[1])));
}

static bool stands_at_join(World *world, uint32_t thread) {
    return world_location(world, thread) != NO_ID && world_place_of(world, thread)->is_join;
}

static Value is_unmatched(World *world, uint32_t thread) {
    const Action *join = &world_place_of(world, thread)->moves[0];
    Value condition = 1;
    world_attempt(world, thread, join);
    for (uint32_t other = 0; condition != 0 && other < world->thread_count; other++) {
        condition = value_and(condition, value_not(world_match(world, join, other)));
    }
    return condition;
}

static bool has_probe(const Violation *violation, uint32_t thread) {
    for (uint32_t i = 0; i < violation->count; i++) {
        if (violation->probes[i].thread == thread) {
            return true;
        }
    }
    return false;
}

static Value deadlock_condition(World *world, const Violation *violation) {
    Value condition = 1;
    for (uint32_t thread = 0; condition != 0 && thread < world->thread_count; thread++) {
        if (stands_at_join(world, thread) && !has_probe(violation, thread)) {
            condition = value_and(condition, is_unmatched(world, thread));
        }
    }
    for (uint32_t i = 0; condition != 0 && i < violation->count; i++) {
        Probe probe = violation->probes[i];
        condition = value_and(condition, world_attempt(world, probe.thread, probe.action));
        world_note(world, probe.thread, probe.action, NO_ID);
    }
    return condition;
}

Value violation_condition(const Inspector *inspector, const Violation *violation) {
    switch (violation->kind) {
    case STEP_FAIL: return failure_condition(inspector, violation->probes[0]);
    case STEP_ACCESS: return race_condition(inspector->world, violation->probes);
    default: return deadlock_condition(inspector->world, violation);
    }
}

static bool is_possible(const Inspector *inspector, Value condition) {
    if (value_is_plain(condition)) {
        return condition != 0;
    }
    return paths_allow(inspector->paths, world_path(inspector->world), value_unbox(condition));
}

static bool inspect(const Inspector *inspector, const Violation *violation) {
    World *world = inspector->world;
    Mark mark = world_mark(world);
    Value condition = violation_condition(inspector, violation);
    bool must_stop = is_possible(inspector, condition) &&
                     inspector->report(violation, condition, inspector->context);
    if (world->events || world->undo_count != mark.undo_count) {
        world_rewind(world, mark);
    }
    return must_stop;
}

bool inspect_failures(const Inspector *inspector, uint32_t thread) {
    const Place *place = world_place_of(inspector->world, thread);
    for (uint32_t i = 0; i < place->failure_count; i++) {
        Probe probe = {thread, &place->failures[i]};
        if (inspect(inspector, &(Violation){STEP_FAIL, &probe, 1})) {
            return true;
        }
    }
    return false;
}

static bool may_conflict(const Access *first, const Access *second) {
    return first->region == second->region && (first->is_write || second->is_write) &&
           !(first->is_atomic && second->is_atomic);
}

bool inspect_races(const Inspector *inspector, uint32_t first, uint32_t second) {
    const Place *one = world_place_of(inspector->world, first);
    const Place *other = world_place_of(inspector->world, second);
    for (uint32_t i = 0; i < one->access_count; i++) {
        for (uint32_t j = 0; j < other->access_count; j++) {
            Probe probes[] = {{first, &one->accesses[i]}, {second, &other->accesses[j]}};
            if (may_conflict(&probes[0].action->step->access, &probes[1].action->step->access) &&
                inspect(inspector, &(Violation){STEP_ACCESS, probes, 2})) {
                return true;
            }
        }
    }
    return false;
}

static bool is_unfinished(World *world, uint32_t thread) {
    return world_location(world, thread) != NO_ID &&
           world_place_of(world, thread)->kind != LOCATION_FINISHED;
}

/* Tries each way for the threads from `thread` on to be blocked. */
static bool inspect_waits(const Inspector *inspector, uint32_t thread, Probe *probes,
                          uint32_t count) {
    World *world = inspector->world;
    while (thread < world->thread_count &&
           (!is_unfinished(world, thread) || world_place_of(world, thread)->wait_count == 0)) {
        thread++;
    }
    if (thread == world->thread_count) {
        return inspect(inspector, &(Violation){STEP_BLOCKED, probes, count});
    }
    const Place *place = world_place_of(world, thread);
    for (uint32_t i = 0; i < place->wait_count; i++) {
        probes[count] = (Probe){thread, &place->waits[i]};
        if (world_attempt(world, thread, &place->waits[i]) != 0 &&
            inspect_waits(inspector, thread + 1, probes, count + 1)) {
            return true;
        }
    }
    return place->is_join && inspect_waits(inspector, thread + 1, probes, count);
}

bool inspect_deadlock(const Inspector *inspector) {
    World *world = inspector->world;
    if (!(world->program->properties & PROPERTY_NO_DEADLOCK)) {
        return false;
    }
    uint32_t unfinished = 0;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        if (is_unfinished(world, thread)) {
            const Place *place = world_place_of(world, thread);
            if (place->wait_count == 0 && !place->is_join) {
                return false;
            }
            unfinished++;
        }
    }
    g_autofree Probe *probes = g_new(Probe, unfinished);
    return unfinished > 0 && inspect_waits(inspector, 0, probes, 0);
}
