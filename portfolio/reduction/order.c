#include "portfolio/reduction/order.h"

static const AxisValue order_values[] = {
    [ORDER_SEQ] = {"seq", NULL, "one thread after the other"},
    [ORDER_LOCKSTEP] = {"lockstep", NULL, "threads take turns, a step each"},
    [ORDER_LOOP_LOCKSTEP] = {"loop-lockstep", NULL, "threads take turns, a round of a loop each"},
    [ORDER_RATIO] = {"ratio", "A:B", "A rounds of the first thread created, then B of each other"},
    [ORDER_SIDES] =
        {"sides", "SET:A",
         "A rounds of the first side, then one of the second; each side runs its threads "
         "in a row, and bit i of SET puts the i-th thread created on the first"},
    [ORDER_RANDOM] = {"random", "SEED", "by a random rank for each thread and location"},
};

const Axis order_axis = {"order", "which trace stands for its class", order_values,
                         G_N_ELEMENTS(order_values)};

struct Order {
    const Program *program;
    Choice choice;
    bool *ends_round; /* by step */
};

/* A state holds whose turn it is (a slot, or a side), and how many rounds of that turn are done. */
static OrderState make_state(unsigned turn, uint32_t rounds) {
    return rounds * MAX_THREADS + turn % MAX_THREADS;
}
static unsigned turn_of(OrderState state) { return state % MAX_THREADS; }
static uint32_t rounds_of(OrderState state) { return state / MAX_THREADS; }

typedef enum { UNSEEN, ON_PATH, DONE } Mark;

typedef struct {
    LocationId location;
    uint32_t steps_done;
} Visit;

/* Marks the steps that lead back onto the path of a depth-first search from `entry`. */
static void mark_back_edges(Order *order, LocationId entry, uint8_t *marks) {
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(Visit));
    g_array_append_vals(path, &(Visit){entry, 0}, 1);
    marks[entry] = ON_PATH;
    while (path->len > 0) {
        Visit *top = &g_array_index(path, Visit, path->len - 1);
        const Location *location = program_location(order->program, top->location);
        if (top->steps_done == location->step_count) {
            marks[top->location] = DONE;
            g_array_set_size(path, path->len - 1);
            continue;
        }
        const Step *step = program_step(order->program, location->first_step + top->steps_done++);
        if (step_is_probe(step)) {
            continue;
        }
        order->ends_round[step->id] = marks[step->to] == ON_PATH;
        if (marks[step->to] == UNSEEN) {
            marks[step->to] = ON_PATH;
            g_array_append_vals(path, &(Visit){step->to, 0}, 1);
        }
    }
}

Order *order_new(const Program *program, Choice choice) {
    Order *order = g_new(Order, 1);
    *order = (Order){program, choice, g_new0(bool, program->steps->len + 1)};
    g_autofree uint8_t *marks = g_new0(uint8_t, program->locations->len + 1);
    for (RoutineId routine = 0; routine < program->routines->len; routine++) {
        mark_back_edges(order, program_routine(program, routine)->entry, marks);
    }
    return order;
}

void order_free(Order *order) {
    g_free(order->ends_round);
    g_free(order);
}

bool order_ends_round(const Order *order, StepId step) { return order->ends_round[step]; }

/* Appends the threads from slot `first` up, and then those below it. */
static unsigned append_rotated(ThreadSet threads, unsigned first, uint8_t *ranked, unsigned count) {
    ThreadSet below = threads & (thread_set_of(first) - 1);
    for (ThreadSet rest = threads & ~below; rest;) {
        ranked[count++] = (uint8_t)thread_set_take(&rest);
    }
    while (below) {
        ranked[count++] = (uint8_t)thread_set_take(&below);
    }
    return count;
}

static ThreadSet side_of(const Order *order, unsigned side) {
    ThreadSet first = (ThreadSet)order->choice.parameters[0] << 1U;
    return side == 0 ? first : ~first;
}

/* Threads outside loops go first, so that all loops start together. */
static unsigned rank_by_rounds(const Order *order, OrderState state, const LocationId *locations,
                               ThreadSet threads, uint8_t *ranked) {
    ThreadSet looping = 0;
    for (ThreadSet rest = threads; rest;) {
        unsigned thread = thread_set_take(&rest);
        if (program_location(order->program, locations[thread])->is_in_loop) {
            looping |= thread_set_of(thread);
        }
    }
    unsigned count = append_rotated(threads & ~looping, 0, ranked, 0);
    if (order->choice.value != ORDER_SIDES) {
        return append_rotated(looping, turn_of(state), ranked, count);
    }
    ThreadSet side = side_of(order, turn_of(state));
    count = append_rotated(looping & side, 0, ranked, count);
    return append_rotated(looping & ~side, 0, ranked, count);
}

static uint64_t random_rank(const Order *order, unsigned thread, LocationId location) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t rank = (order->choice.parameters[0] + UINT64_C(1)) * odd;
    rank = (rank ^ (rank >> 32U) ^ ((uint64_t)location * MAX_THREADS + thread)) * odd;
    return (rank ^ (rank >> 29U)) * odd;
}

static unsigned rank_at_random(const Order *order, const LocationId *locations, ThreadSet threads,
                               uint8_t *ranked) {
    uint64_t ranks[MAX_THREADS];
    unsigned count = 0;
    for (; threads; count++) {
        unsigned thread = thread_set_take(&threads);
        uint64_t rank = random_rank(order, thread, locations[thread]);
        unsigned place = count;
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
            ranked[place] = ranked[place - 1];
        }
        ranks[place] = rank;
        ranked[place] = (uint8_t)thread;
    }
    return count;
}

unsigned order_rank(const Order *order, OrderState state, const LocationId *locations,
                    ThreadSet threads, uint8_t *ranked) {
    switch ((OrderKind)order->choice.value) {
    case ORDER_SEQ:
    case ORDER_LOCKSTEP: return append_rotated(threads, turn_of(state), ranked, 0);
    case ORDER_RANDOM: return rank_at_random(order, locations, threads, ranked);
    default: return rank_by_rounds(order, state, locations, threads, ranked);
    }
}

static OrderState after_round(const Order *order, OrderState state, unsigned thread) {
    if (order->choice.value == ORDER_SIDES) {
        if (!thread_set_has(side_of(order, 0), thread)) {
            return make_state(0, 0);
        }
        uint32_t done = rounds_of(state) + 1;
        return done < order->choice.parameters[1] ? make_state(0, done) : make_state(1, 0);
    }
    uint32_t quota = order->choice.value == ORDER_RATIO ? order->choice.parameters[thread != 1] : 1;
    uint32_t rounds = turn_of(state) == thread ? rounds_of(state) + 1 : 1;
    return rounds < quota ? make_state(thread, rounds) : make_state(thread + 1, 0);
}

OrderState order_after(const Order *order, OrderState state, unsigned thread, StepId step) {
    switch ((OrderKind)order->choice.value) {
    case ORDER_SEQ:
    case ORDER_RANDOM: return 0;
    case ORDER_LOCKSTEP: {
        /* A parent keeps its turn, so that the threads which it creates in a row start together. */
        bool creates = program_step(order->program, step)->kind == STEP_CREATE;
        return make_state(creates ? thread : thread + 1, 0);
    }
    default: return order->ends_round[step] ? after_round(order, state, thread) : state;
    }
}
