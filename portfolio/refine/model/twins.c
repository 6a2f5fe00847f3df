#include "portfolio/refine/model/twins.h"

static bool keeps_nothing(const Instances *instances, RoutineId routine) {
    const Program *program = &instances->program;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        uint32_t live = 0;
        liveness_at(instances->liveness, step->from, &live);
        if (program_location(program, step->from)->routine == routine &&
            (live > 0 || step->kind == STEP_CREATE || step->kind == STEP_JOIN ||
             instances->first_fresh[id + 1] > instances->first_fresh[id])) {
            return false;
        }
    }
    return true;
}

static ThreadSet joinable_slots(Actions *actions) {
    const Instances *instances = actions_instances(actions);
    ThreadSet joinable = 0;
    for (StepId id = 0; id < instances->program.steps->len; id++) {
        const Step *step = program_step(&instances->program, id);
        RoutineId routine = program_location(&instances->program, step->from)->routine;
        for (unsigned slot = 0; step->kind == STEP_JOIN && slot < instances->count; slot++) {
            if (instances->slots[slot].routine == routine) {
                joinable |= actions_partners(actions, slot, step);
            }
        }
    }
    return joinable;
}

Twins twins_find(Actions *actions) {
    const Instances *instances = actions_instances(actions);
    ThreadSet excluded = joinable_slots(actions) | thread_set_of(0);
    Twins twins = {0};
    for (RoutineId routine = 0; routine < instances->program.routines->len; routine++) {
        ThreadSet family = 0;
        for (unsigned slot = 0; slot < instances->count; slot++) {
            family |=
                instances->slots[slot].routine == routine ? thread_set_of(slot) & ~excluded : 0;
        }
        if ((family & (family - 1)) != 0 && keeps_nothing(instances, routine)) {
            twins.all |= family;
            for (ThreadSet rest = family; rest;) {
                twins.of_slot[thread_set_take(&rest)] = family;
            }
        }
    }
    return twins;
}

void twins_sort(const Twins *twins, LocationId *locations) {
    for (ThreadSet rest = twins->all; rest;) {
        unsigned slot = thread_set_take(&rest);
        for (ThreadSet later = rest & twins->of_slot[slot]; later && locations[slot] != NO_ID;) {
            LocationId *other = &locations[thread_set_take(&later)];
            if (*other != NO_ID && *other > locations[slot]) {
                LocationId kept = locations[slot];
                locations[slot] = *other;
                *other = kept;
            }
        }
    }
}

ThreadSet twins_follow(const Twins *twins, ThreadSet threads, const LocationId *before,
                       const LocationId *sorted) {
    ThreadSet found = threads & ~twins->all;
    for (ThreadSet rest = threads & twins->all; rest;) {
        unsigned thread = thread_set_take(&rest);
        for (ThreadSet family = twins->of_slot[thread] & ~found; family;) {
            unsigned twin = thread_set_take(&family);
            found |= sorted[twin] == before[thread] ? thread_set_of(twin) : 0;
        }
    }
    return found;
}
