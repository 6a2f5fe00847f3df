#include "portfolio/explore/walk.h"

enum { INPUT_ATTEMPTS = 12, MAX_DOUBTS = 8, WORDS_PER_STEP = 4 };

static bool confirm(const Violation *violation, Value condition, void *context) {
    Walk *walk = context;
    uint8_t *doubts = &walk->doubts[violation_key(walk->world->program, violation)];
    if (*doubts < MAX_DOUBTS && !walk->rests_on_guess && !violation_is_unsupported(violation)) {
        ++*doubts;
        Term formula =
            term_and(world_path(walk->world), value_to_term(NULL, condition, SORT_BOOLEAN));
        g_autoptr(Model) model = paths_solve(walk->inspector.paths, formula);
        walk->counterexample = model ? witness_from_journal(walk->world, model).schedule : NULL;
    }
    return walk->counterexample != NULL;
}

void walk_init(Walk *walk, const Layout *layout, Dice *dice) {
    *walk = (Walk){.dice = dice, .doubts = g_new0(uint8_t, layout->program->steps->len + 1)};
    sampler_init(&walk->sampler, dice);
    walk->world = walk->sampler.world = world_new(layout, &walk->sampler.chooser);
    walk->inspector = (Inspector){.world = walk->world,
                                  .paths = paths_new(layout->program),
                                  .report = confirm,
                                  .context = walk};
    inspector_init(&walk->inspector);
    world_keep_journal(walk->world);
    walk->world->calculator.arrays.keeps_copies = true;
    world_keep_starts(walk->world);
    walk->lasting_words = walk->world->calculator.arrays.used;
}

void walk_release(Walk *walk) {
    paths_free(walk->inspector.paths);
    inspector_release(&walk->inspector);
    world_free(walk->world);
    sampler_release(&walk->sampler);
    g_free(walk->doubts);
}

static void watch_first_thread(Walk *walk) {
    walk->watched[0] = walk->oldest_watched = walk->last_joined = 0;
    walk->watched_count = 1;
    walk->turned_down = 0;
}

void walk_start(Walk *walk) {
    Pool *arrays = &walk->world->calculator.arrays;
    arrays->used = walk->lasting_words;
    walk->rests_on_guess = false;
    world_start(walk->world);
    walk->effort +=
        (walk->world->layout->shared_count + arrays->used - walk->lasting_words) / WORDS_PER_STEP;
    watch_first_thread(walk);
}

WalkMark walk_mark(const Walk *walk) {
    return (WalkMark){world_mark(walk->world), walk->world->calculator.arrays.used,
                      walk->rests_on_guess};
}

void walk_rewind(Walk *walk, WalkMark mark) {
    world_rewind(walk->world, mark.world);
    walk->world->calculator.arrays.used = mark.array_words;
    walk->rests_on_guess = mark.rests_on_guess;
    watch_first_thread(walk);
}

static void watch(Walk *walk, uint32_t thread) {
    for (uint32_t i = 0; i < walk->watched_count; i++) {
        if (walk->watched[i] == thread) {
            return;
        }
    }
    if (walk->watched_count < WATCHED_THREADS) {
        walk->watched[walk->watched_count++] = thread;
    } else {
        walk->oldest_watched = walk->oldest_watched % (WATCHED_THREADS - 1) + 1;
        walk->watched[walk->oldest_watched] = thread;
    }
}

static void inspect_arrival(Walk *walk, uint32_t thread) {
    World *world = walk->world;
    watch(walk, thread);
    uint32_t count = world_place_of(world, thread)->access_count > 0 ? walk->watched_count : 0;
    for (uint32_t i = 0; i < count && !walk->counterexample; i++) {
        uint32_t other = walk->watched[i];
        if (other != thread && world_location(world, other) != NO_ID) {
            inspect_races(&walk->inspector, thread, other);
        }
    }
}

/* Whether the condition can hold; if so, it does from now on. */
static bool assume(Walk *walk, Value condition) {
    if (value_is_plain(condition)) {
        return condition != 0;
    }
    if (!paths_allow(walk->inspector.paths, world_path(walk->world), value_unbox(condition))) {
        return false;
    }
    world_assume(walk->world, condition);
    return true;
}

/* Threads tend to be joined in the order in which they were created, so the search starts there. */
static bool find_partner(Walk *walk, const Action *join, uint32_t *partner) {
    World *world = walk->world;
    for (uint32_t i = 1; i <= world->thread_count; i++) {
        uint32_t other = (walk->last_joined + i) % world->thread_count;
        walk->effort += i % 4 == 0;
        if (world_has_id(world, join, other) == 0) {
            continue;
        }
        if (assume(walk, world_match(world, join, other))) {
            *partner = walk->last_joined = other;
            return true;
        }
        if (world->thread_count > WATCHED_THREADS) {
            break;
        }
    }
    return false;
}

static void take(Walk *walk, uint32_t thread, const Action *action, uint32_t partner) {
    World *world = walk->world;
    size_t first = world->undo_count;
    world_take(world, thread, action, partner);
    walk->rests_on_guess |= walk->sampler.has_guessed;
    for (const Undo *undo = world->undo + first; undo < world->undo + world->undo_count; undo++) {
        uint64_t change = (uint64_t)*undo->place - (uint64_t)undo->value;
        walk->fingerprint += change * (hash_mix(1, (uintptr_t)undo->place) | 1U);
    }
}

static const Step *try_moves(Walk *walk, uint32_t thread, const Place *place) {
    World *world = walk->world;
    uint32_t index = place->move_count > 1 ? dice_below(walk->dice, place->move_count) : 0;
    for (uint32_t left = place->move_count; left > 0; left--) {
        const Action *action = &place->moves[index];
        uint32_t partner = NO_ID;
        walk->effort++;
        walk->sampler.has_guessed = false;
        if ((walk->allows_spurious || !action->step->is_spurious) &&
            assume(walk, world_attempt(world, thread, action)) &&
            (!place->is_join || find_partner(walk, action, &partner))) {
            take(walk, thread, action, partner);
            return action->step;
        }
        index = index + 1 == place->move_count ? 0 : index + 1;
    }
    return NULL;
}

/* A thread that has been turned down probably waits for something else, and gets few attempts. */
static const Step *try_inputs(Walk *walk, uint32_t thread, const Place *place) {
    uint64_t bit = UINT64_C(1) << (thread % 64);
    unsigned attempts = walk->turned_down & bit ? 1 : INPUT_ATTEMPTS;
    const Step *step = try_moves(walk, thread, place);
    for (unsigned i = 0; !step && place->has_open_guard && i < attempts; i++) {
        walk->sampler.is_wide = i >= attempts / 4;
        step = try_moves(walk, thread, place);
    }
    walk->sampler.is_wide = false;
    walk->turned_down = step ? walk->turned_down & ~bit : walk->turned_down | bit;
    return step;
}

const Step *walk_move(Walk *walk, uint32_t thread) {
    World *world = walk->world;
    const Place *place = world_place_of(world, thread);
    walk->effort++;
    if (place->failure_count > 0 && inspect_failures(&walk->inspector, thread)) {
        return NULL;
    }
    const Step *step = try_inputs(walk, thread, place);
    uint64_t symbolic_effort = paths_effort(walk->inspector.paths);
    walk->effort += symbolic_effort - walk->symbolic_effort;
    walk->symbolic_effort = symbolic_effort;
    if (step) {
        inspect_arrival(walk, thread);
    }
    if (step && step->kind == STEP_CREATE) {
        inspect_arrival(walk, world->thread_count - 1);
    }
    return step;
}

void walk_conclude(Walk *walk) {
    if (!walk->counterexample) {
        inspect_deadlock(&walk->inspector);
    }
}
