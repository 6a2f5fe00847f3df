#include "portfolio/explore/concern.h"

#include <string.h>

typedef struct {
    Footprint always;
    uint32_t count;
    struct {
        Expression *private_guard;
        const Footprint *minds;
    } sometimes[];
} Concern;

struct Concerns {
    World *world;
    const Footprints *footprints;
    Concern **by_location; /* made on demand */
    Footprint result;
};

Concerns *concerns_new(World *world, const Footprints *footprints) {
    Concerns *concerns = g_new(Concerns, 1);
    *concerns = (Concerns){.world = world,
                           .footprints = footprints,
                           .by_location = g_new0(Concern *, world->program->locations->len)};
    return concerns;
}

void concerns_free(Concerns *concerns) {
    for (LocationId id = 0; id < concerns->world->program->locations->len; id++) {
        g_free(concerns->by_location[id]);
    }
    g_free((void *)concerns->by_location);
    g_free(concerns);
}

static bool lies_within(const Footprint *part, const Footprint *whole) {
    Footprint both = *whole;
    footprint_merge(&both, part);
    return memcmp(&both, whole, sizeof both) == 0;
}

static Concern *compile(Concerns *concerns, LocationId id) {
    const Program *program = concerns->world->program;
    const Location *location = program_location(program, id);
    Concern *concern =
        g_malloc0(sizeof *concern + location->step_count * sizeof *concern->sometimes);
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Step *step = program_step(program, location->first_step + i);
        const Footprint *minds = &concerns->footprints->minds[step->id];
        if (lies_within(minds, &concern->always)) {
            continue;
        }
        Term guard = footprints_private_guard(concerns->footprints, step);
        if (term_is_true(guard)) {
            footprint_merge(&concern->always, minds);
        } else {
            concern->sometimes[concern->count].minds = minds;
            concern->sometimes[concern->count++].private_guard =
                expression_compile(&concerns->world->calculator, guard);
        }
    }
    return concern;
}

const Footprint *concerns_of(Concerns *concerns, uint32_t thread) {
    World *world = concerns->world;
    LocationId location = world_location(world, thread);
    if (!concerns->by_location[location]) {
        concerns->by_location[location] = compile(concerns, location);
    }
    const Concern *concern = concerns->by_location[location];
    if (concern->count == 0) {
        return &concern->always;
    }
    concerns->result = concern->always;
    world_turn_to(world, thread);
    bool could_split = calculator_allow_splits(&world->calculator, false);
    for (uint32_t i = 0; i < concern->count; i++) {
        if (evaluate(&world->calculator, concern->sometimes[i].private_guard) != 0) {
            footprint_merge(&concerns->result, concern->sometimes[i].minds);
        }
    }
    calculator_allow_splits(&world->calculator, could_split);
    return &concerns->result;
}
