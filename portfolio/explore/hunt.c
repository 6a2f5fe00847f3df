#include "portfolio/explore/hunt.h"

#include "portfolio/explore/run.h"

enum {
    SHORTEST_RUN = 256,
    RUN_SCALES = 13, /* each twice as long as the one before */
    SYMBOLIC_SCALES = 3,
    MAX_CROWD = 50000,
    MAX_OPENING = 1 << 20,
    MAX_PAUSE_IN_OPENING = 1 << 12, /* steps from one create to the next */

    SYMBOLIC_DELAY = 50000, /* the effort before the first run with symbols */
    SYMBOLIC_SHARE = 4,     /* such runs get one part in this many */
    NEIGHBOUR_SHARE = 8,    /* likewise for runs of two neighbours in a crowd */
};

struct Hunt {
    Dice dice;
    Walk walk;
    Run run;
    uint64_t run_count, symbolic_effort, neighbour_effort;
    uint64_t scale_efforts[RUN_SCALES];
    int64_t credit; /* the effort that was granted, less what was spent */
    /* Runs start from `opening` until the walk's effort reaches `opening_end`. */
    WalkMark opening;
    uint64_t opening_end, next_opening, opening_count;
    bool wants_opening, uses_symbols;
};

Hunt *hunt_new(const Layout *layout, uint64_t seed, bool uses_symbols) {
    Hunt *hunt = g_new0(Hunt, 1);
    hunt->dice.state = seed;
    hunt->uses_symbols = uses_symbols;
    walk_init(&hunt->walk, layout, &hunt->dice);
    run_init(&hunt->run, &hunt->walk);
    return hunt;
}

void hunt_free(Hunt *hunt) {
    run_release(&hunt->run);
    walk_release(&hunt->walk);
    g_free(hunt);
}

uint32_t hunt_most_threads(const Hunt *hunt) {
    return MAX(hunt->run.most_threads, hunt->opening.world.thread_count);
}
uint64_t hunt_run_count(const Hunt *hunt) { return hunt->run_count; }

/* Runs the first thread alone, up to its last create. A crowd without end gets few such tries. */
static void play_opening(Hunt *hunt) {
    Walk *walk = &hunt->walk;
    World *world = walk->world;
    uint64_t before = walk->effort;
    sampler_vary(&walk->sampler);
    walk_start(walk);
    hunt->opening = walk_mark(walk);
    for (uint32_t length = 0, pause = 0; length < MAX_OPENING && pause < MAX_PAUSE_IN_OPENING &&
                                         world->thread_count < MAX_CROWD && !walk->counterexample;
         length++, pause++) {
        const Step *step = walk_move(walk, 0);
        if (!step) {
            break;
        }
        if (step->kind == STEP_CREATE) {
            hunt->opening = walk_mark(walk);
            pause = 0;
        }
    }
    uint64_t cost = walk->effort - before;
    bool is_useful = world->thread_count >= CROWD && world->thread_count < MAX_CROWD;
    hunt->opening_end = walk->effort + (is_useful ? cost * ++hunt->opening_count : 0);
    hunt->next_opening = hunt->opening_end + (is_useful ? cost / 4 : 64 * cost);
    hunt->wants_opening = false;
}

/* The effort that a scale has had, with the run that it would get; long runs count for more. */
static uint64_t weight_of(const Hunt *hunt, unsigned scale) {
    return (hunt->scale_efforts[scale] + ((uint64_t)SHORTEST_RUN << scale)) * (1 + scale);
}

static unsigned next_scale(const Hunt *hunt) {
    unsigned best = 0;
    for (unsigned scale = 1; scale < RUN_SCALES; scale++) {
        best = weight_of(hunt, scale) < weight_of(hunt, best) ? scale : best;
    }
    return best;
}

static void play_run(Hunt *hunt) {
    Walk *walk = &hunt->walk;
    uint64_t before = walk->effort;
    bool was_symbolic = walk->sampler.symbolic_variables != 0;
    bool is_from_opening = walk->effort < hunt->opening_end;
    if (is_from_opening) {
        walk_rewind(walk, hunt->opening);
    } else {
        walk_start(walk);
    }
    unsigned scale = was_symbolic ? dice_below(&hunt->dice, SYMBOLIC_SCALES) : next_scale(hunt);
    run_play(&hunt->run, (uint32_t)SHORTEST_RUN << scale, false);
    hunt->scale_efforts[scale] += was_symbolic ? 0 : walk->effort - before;
    hunt->wants_opening |= !is_from_opening && walk->world->thread_count >= CROWD;
    hunt->run_count++;
    walk->effort++;
    sampler_vary(&walk->sampler);
    hunt->symbolic_effort += was_symbolic ? walk->effort - before : 0;
    if (hunt->uses_symbols &&
        walk->effort > SYMBOLIC_DELAY + SYMBOLIC_SHARE * hunt->symbolic_effort) {
        sampler_use_symbols(&walk->sampler);
    }
}

static bool are_neighbours_due(const Hunt *hunt) {
    const Walk *walk = &hunt->walk;
    return walk->effort < hunt->opening_end && hunt->opening.world.thread_count > 2 &&
           walk->sampler.symbolic_variables == 0 &&
           walk->effort > NEIGHBOUR_SHARE * hunt->neighbour_effort;
}

/* One of the two must reach its end, however far that is, so these runs grow with their effort. */
static void play_neighbours(Hunt *hunt) {
    Walk *walk = &hunt->walk;
    uint64_t before = walk->effort;
    walk_rewind(walk, hunt->opening);
    uint64_t limit =
        CLAMP(hunt->neighbour_effort / 4, SHORTEST_RUN, SHORTEST_RUN << (RUN_SCALES - 1));
    run_play(&hunt->run, (uint32_t)limit, true);
    hunt->run_count++;
    hunt->neighbour_effort += ++walk->effort - before;
    sampler_vary(&walk->sampler);
}

Schedule *hunt_advance(Hunt *hunt, uint64_t effort) {
    Walk *walk = &hunt->walk;
    hunt->credit += (int64_t)effort;
    while (hunt->credit > 0 && !walk->counterexample) {
        uint64_t before = walk->effort;
        if (hunt->wants_opening && walk->effort >= hunt->next_opening) {
            play_opening(hunt);
        } else if (are_neighbours_due(hunt)) {
            play_neighbours(hunt);
        } else {
            play_run(hunt);
        }
        hunt->credit -= (int64_t)(walk->effort - before);
    }
    return g_steal_pointer(&walk->counterexample);
}
