/* Each change is a guess, which is kept if the replay still ends in the same violation. A turn is
 * a longest run of one thread's moves; the probes at the end belong to no turn. */
#include "shared/run/shorten.h"

#include "shared/run/replay.h"

/* Work is counted in moves replayed; starting a replay costs about as much as a few. */
enum { WORK_BUDGET = 30000, WORK_PER_REPLAY = 8, FEWEST_REPLAYS = 4 };

typedef struct {
    const Program *program;
    Schedule *schedule;
    Property violated;
    GArray *candidate; /* Move */
    int64_t work_left;
    uint32_t change_count;
} Shortener;

static const Move *move_at(const Shortener *shortener, guint index) {
    return &g_array_index(shortener->schedule->moves, Move, index);
}

/* The number of moves before the probes. */
static guint body_length(const Shortener *shortener) {
    guint length = shortener->schedule->moves->len;
    while (length > 0 &&
           step_is_probe(program_step(shortener->program, move_at(shortener, length - 1)->step))) {
        length--;
    }
    return length;
}

static bool goes_on(const Shortener *shortener, guint index) {
    return shortener->work_left > 0 && index < body_length(shortener);
}

static guint turn_end(const Shortener *shortener, guint start) {
    guint length = body_length(shortener);
    guint end = start;
    while (end < length && move_at(shortener, end)->thread == move_at(shortener, start)->thread) {
        end++;
    }
    return end;
}

static void propose(Shortener *shortener, guint start, guint end) {
    g_array_append_vals(shortener->candidate, move_at(shortener, start), end - start);
}

/* Completes the candidate with the moves from `rest` on, and adopts it if it is a counterexample.
 */
static bool try_candidate(Shortener *shortener, guint rest) {
    propose(shortener, rest, shortener->schedule->moves->len);
    Schedule trial = *shortener->schedule;
    trial.moves = shortener->candidate;
    Replay result = replay(shortener->program, &trial, NULL, NULL);
    shortener->work_left -= WORK_PER_REPLAY + result.move + trial.initial->len +
                            (trial.moves->len + trial.inputs->len) / WORK_PER_REPLAY;
    bool is_kept = result.status == REPLAY_VIOLATION && result.violated == shortener->violated;
    if (is_kept) {
        shortener->candidate = shortener->schedule->moves;
        shortener->schedule->moves = trial.moves;
        shortener->change_count++;
    }
    g_array_set_size(shortener->candidate, 0);
    return is_kept;
}

/* Drops the moves of one thread from `start` on. */
static bool try_stopping(Shortener *shortener, guint start) {
    guint length = body_length(shortener);
    propose(shortener, 0, start);
    for (guint i = start; i < length; i++) {
        if (move_at(shortener, i)->thread != move_at(shortener, start)->thread) {
            propose(shortener, i, i + 1);
        }
    }
    return try_candidate(shortener, length);
}

/* A thread that ends at a probe, or is joined, must go all the way. */
static GHashTable *needed_threads(const Shortener *shortener) {
    GHashTable *needed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < shortener->schedule->moves->len; i++) {
        const Move *move = move_at(shortener, i);
        const Step *step = program_step(shortener->program, move->step);
        if (step_is_probe(step) || step->kind == STEP_JOIN) {
            g_hash_table_add(needed,
                             GUINT_TO_POINTER(step_is_probe(step) ? move->thread : move->joined));
        }
    }
    return needed;
}

/* Stops each thread as early as possible, first only between turns. */
static void stop_threads(Shortener *shortener, bool within_turns) {
    g_autoptr(GHashTable) needed = needed_threads(shortener);
    for (guint i = 0; goes_on(shortener, i);) {
        if (g_hash_table_contains(needed, GUINT_TO_POINTER(move_at(shortener, i)->thread)) ||
            !try_stopping(shortener, i)) {
            i = within_turns ? i + 1 : turn_end(shortener, i);
        }
    }
}

/* The next move of the same thread, or the number of moves. */
static guint next_of_thread(const Shortener *shortener, guint index) {
    guint next = index + 1;
    while (next < shortener->schedule->moves->len &&
           move_at(shortener, next)->thread != move_at(shortener, index)->thread) {
        next++;
    }
    return next;
}

/* Drops what a thread does from `start` until it first stands at the same location again. */
static bool try_skipping_round(Shortener *shortener, guint start) {
    LocationId head = program_step(shortener->program, move_at(shortener, start)->step)->from;
    if (!program_location(shortener->program, head)->is_loop_head) {
        return false;
    }
    guint length = body_length(shortener);
    propose(shortener, 0, start);
    for (guint i = start; i < length; i++) {
        if (move_at(shortener, i)->thread != move_at(shortener, start)->thread) {
            propose(shortener, i, i + 1);
        } else if (program_step(shortener->program, move_at(shortener, i)->step)->to == head) {
            return try_candidate(shortener, i + 1);
        }
    }
    shortener->work_left -= length / WORK_PER_REPLAY;
    g_array_set_size(shortener->candidate, 0);
    return false;
}

static void skip_rounds(Shortener *shortener) {
    for (guint i = 0; goes_on(shortener, i);) {
        i += !try_skipping_round(shortener, i);
    }
}

/* Exchanges the moves from `start` to `middle` with those from `middle` to `end`. */
static bool try_exchange(Shortener *shortener, guint start, guint middle, guint end) {
    propose(shortener, 0, start);
    propose(shortener, middle, end);
    propose(shortener, start, middle);
    return try_candidate(shortener, end);
}

/* Brings a thread's next turn forward to this one, or puts this one off until the next. */
static bool try_joining_turns(Shortener *shortener, guint start) {
    guint end = turn_end(shortener, start);
    guint next = next_of_thread(shortener, end - 1);
    shortener->work_left -= (next - start) / WORK_PER_REPLAY;
    return next < body_length(shortener) &&
           (try_exchange(shortener, end, next, turn_end(shortener, next)) ||
            try_exchange(shortener, start, end, next));
}

static void join_turns(Shortener *shortener) {
    for (guint i = 0; goes_on(shortener, i);) {
        if (!try_joining_turns(shortener, i)) {
            i = turn_end(shortener, i);
        }
    }
}

void schedule_shorten(const Program *program, Schedule *schedule) {
    if (schedule->moves->len > WORK_BUDGET / FEWEST_REPLAYS) {
        return;
    }
    Replay original = replay(program, schedule, NULL, NULL);
    if (original.status != REPLAY_VIOLATION) {
        return;
    }
    Shortener shortener = {.program = program,
                           .schedule = schedule,
                           .violated = original.violated,
                           .candidate = g_array_new(FALSE, FALSE, sizeof(Move)),
                           .work_left = WORK_BUDGET};
    do {
        shortener.change_count = 0;
        stop_threads(&shortener, false);
        join_turns(&shortener);
        skip_rounds(&shortener);
        stop_threads(&shortener, true);
    } while (shortener.change_count > 0 && shortener.work_left > 0);
    g_array_unref(shortener.candidate);
}
