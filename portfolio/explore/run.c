#include "portfolio/explore/run.h"

/* A thread that is never pre-empted might loop for ever. */
enum { RARELY = 512, FEW_THREADS = 16, MAX_CAST = 5, FIRST_STEPS = 2 };

void run_init(Run *run, Walk *walk) {
    *run = (Run){.walk = walk, .circle = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
}

void run_release(Run *run) { g_array_unref(run->circle); }

static uint32_t *seat(const Run *run, uint32_t index) {
    return &g_array_index(run->circle, uint32_t, index);
}

static Style draw_style(const Run *run) {
    static const uint16_t step_odds[] = {0, 0, 1, 2, 4, 8, 24, 100};
    static const uint16_t loop_odds[] = {1, 1, 2, 4, 16, 64, RARELY, RARELY};
    Dice *dice = run->walk->dice;
    Style style = {.step_odds = step_odds[dice_below(dice, G_N_ELEMENTS(step_odds))],
                   .loop_odds = loop_odds[dice_below(dice, G_N_ELEMENTS(loop_odds))],
                   .takes_turns = dice_one_in(dice, 2),
                   .spares_parent = dice_one_in(dice, 2),
                   .held_step = NO_ID,
                   .held_creation = NO_ID};
    switch (dice_below(dice, 8)) {
    case 0:
    case 1:
    case 2: style.held_step = dice_below(dice, run->usual_length + 1); break;
    case 3: style.held_creation = dice_below(dice, run->usual_threads + 1); break;
    case 4: style.held_creation = run->usual_threads - 1; break;
    default: break;
    }
    return style;
}

static void leave_circle(Run *run) {
    if (run->circle->len > FEW_THREADS) {
        g_array_remove_index_fast(run->circle, run->cursor);
    } else {
        g_array_remove_index(run->circle, run->cursor);
    }
    run->cursor = run->cursor == run->circle->len ? 0 : run->cursor;
}

static void pass_turn(Run *run) {
    run->cursor = run->cursor + 1 >= run->circle->len ? 0 : run->cursor + 1;
}

static void switch_threads(Run *run) {
    if (run->style.takes_turns) {
        pass_turn(run);
    } else {
        run->cursor = dice_below(run->walk->dice, run->circle->len);
    }
}

static bool is_preempted(const Run *run, const Place *place, uint32_t thread) {
    const Style *style = &run->style;
    Walk *walk = run->walk;
    if (style->spares_parent && thread == 0 && walk->world->thread_count < run->usual_threads) {
        return dice_one_in(walk->dice, RARELY);
    }
    return (style->step_odds != 0 && dice_one_in(walk->dice, style->step_odds)) ||
           (place->is_loop_head && dice_one_in(walk->dice, style->loop_odds));
}

static bool is_spinning(Run *run, const Place *place) {
    if (!place->is_loop_head) {
        return false;
    }
    bool is_idle = run->walk->fingerprint == run->last_round;
    run->last_round = run->walk->fingerprint;
    run->idle_rounds = is_idle ? run->idle_rounds + 1 : 0;
    return is_idle;
}

static bool do_all_spin(const Run *run) {
    return run->idle_rounds > (run->style.takes_turns ? 2 : 4) * run->circle->len + 2;
}

static void release_held(Run *run) {
    run->cursor = run->circle->len;
    g_array_append_val(run->circle, run->held);
    run->held = NO_ID;
    run->idle_rounds = 0;
}

/* Decides who goes after `thread`, which has taken the run's step number `length`. */
static void after_step(Run *run, uint32_t thread, const Step *step, uint32_t length) {
    World *world = run->walk->world;
    const Place *place = world_place_of(world, thread);
    run->is_atomic = place->kind == LOCATION_ATOMIC;
    if (step->kind == STEP_CREATE) {
        uint32_t child = world->thread_count - 1;
        g_array_append_val(run->circle, child);
        run->most_threads = MAX(run->most_threads, run->circle->len);
        run->style.held_step = child == run->style.held_creation ? length : run->style.held_step;
        if (world_place_of(world, child)->kind == LOCATION_ATOMIC) {
            run->cursor = run->circle->len - 1;
            run->is_atomic = true;
        }
    }
    if (run->is_atomic) {
        return;
    }
    if (length >= run->style.held_step) {
        run->style.held_step = run->style.held_creation = NO_ID;
        run->held = thread;
        leave_circle(run);
        switch_threads(run);
    } else if (is_spinning(run, place) || is_preempted(run, place, thread)) {
        switch_threads(run);
    }
}

/* Moves some thread, starting with the one whose turn it is. False if none can. */
static bool take_turn(Run *run, uint32_t length) {
    Walk *walk = run->walk;
    unsigned jumps = run->style.takes_turns ? 0 : 2;
    for (uint32_t waiting = 0; waiting < run->circle->len && !walk->counterexample;) {
        uint32_t thread = *seat(run, run->cursor);
        if (world_location(walk->world, thread) == NO_ID) {
            leave_circle(run);
            continue;
        }
        const Step *step = walk_move(walk, thread);
        if (step) {
            after_step(run, thread, step, length);
            return true;
        }
        const Place *place = world_place_of(walk->world, thread);
        if (place->kind == LOCATION_ATOMIC) {
            run->held = NO_ID;
            return false;
        }
        if (place->move_count == 0) {
            leave_circle(run);
        } else {
            pass_turn(run);
            waiting++;
        }
        if (jumps > 0) {
            switch_threads(run);
            jumps--;
            waiting = 0;
        }
    }
    return false;
}

static void seat_all(Run *run) {
    uint32_t count = run->walk->world->thread_count;
    g_array_set_size(run->circle, count);
    for (uint32_t thread = 0; thread < count; thread++) {
        *seat(run, thread) = thread;
    }
    run->cursor = run->idle_rounds = 0;
}

/* Threads that split a job collide where one's part ends and the next one's begins. So of two that
 * were created in a row, one is held back at its start while the other runs to its end. */
static void seat_neighbours(Run *run) {
    Dice *dice = run->walk->dice;
    uint32_t first = 1 + dice_below(dice, run->walk->world->thread_count - 2);
    g_array_set_size(run->circle, 3);
    *seat(run, 1) = first;
    *seat(run, 2) = first + 1;
    run->cursor = 1 + dice_below(dice, 2);
    run->style.held_step = dice_below(dice, FIRST_STEPS);
}

/* Of a crowd, only the first thread and a few others move: most bugs need no more. */
static void seat_cast(Run *run) {
    Dice *dice = run->walk->dice;
    uint32_t count = run->walk->world->thread_count;
    g_array_set_size(run->circle, 1);
    *seat(run, 0) = 0;
    for (uint32_t left = count > 1 ? 1 + dice_below(dice, MAX_CAST) : 0; left > 0; left--) {
        uint32_t thread = 1 + dice_below(dice, count - 1);
        if (dice_one_in(dice, MAX_CAST)) {
            thread = dice_one_in(dice, 2) ? 1 : count - 1;
        }
        g_array_append_val(run->circle, thread);
    }
    run->cursor = dice_below(dice, run->circle->len);
    run->held = NO_ID;
    run->is_atomic = false;
    run->idle_rounds = 0;
}

void run_play(Run *run, uint32_t limit, bool is_of_neighbours) {
    Walk *walk = run->walk;
    run->style = draw_style(run);
    walk->allows_spurious = dice_one_in(walk->dice, 4);
    seat_cast(run);
    if (is_of_neighbours) {
        seat_neighbours(run);
    }
    uint32_t crowd = walk->world->thread_count;
    bool has_reserve = !is_of_neighbours && crowd > 1 && limit / MAX_CAST > crowd;
    uint64_t end = walk->effort + (uint64_t)limit * (walk->sampler.symbolic_variables ? 256 : 8);
    uint32_t length = 0;
    while (length < limit && walk->effort < end && !walk->counterexample && !walk->rests_on_guess) {
        bool is_late = run->held != NO_ID && length > limit / 4 * 3 && !run->is_atomic;
        if (!is_late && (run->is_atomic || !do_all_spin(run)) && take_turn(run, length)) {
            length++;
        } else if (run->held != NO_ID) {
            release_held(run);
        } else if (has_reserve && !run->is_atomic) {
            has_reserve = false;
            seat_all(run);
        } else {
            walk_conclude(walk);
            break;
        }
    }
    run->usual_length = length;
    run->usual_threads = walk->world->thread_count;
}
