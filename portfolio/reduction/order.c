#include "portfolio/reduction/order.h"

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

static ThreadSet threads_in_loops(const Order *order, const LocationId *locations,
                                  ThreadSet threads) {
    ThreadSet looping = 0;
    for (ThreadSet rest = threads; rest;) {
        unsigned thread = thread_set_take(&rest);
        if (program_location(order->program, locations[thread])->is_in_loop) {
            looping |= thread_set_of(thread);
        }
    }
    return looping;
}

static unsigned rank_by_turn(const Order *order G_GNUC_UNUSED, OrderState state,
                             const LocationId *locations G_GNUC_UNUSED, ThreadSet threads,
                             uint8_t *ranked) {
    return append_rotated(threads, turn_of(state), ranked, 0);
}

/* Threads outside loops go first, so that all loops start together. */
static unsigned rank_by_rounds(const Order *order, OrderState state, const LocationId *locations,
                               ThreadSet threads, uint8_t *ranked) {
    ThreadSet looping = threads_in_loops(order, locations, threads);
    unsigned count = append_rotated(threads & ~looping, 0, ranked, 0);
    return append_rotated(looping, turn_of(state), ranked, count);
}

static unsigned rank_by_sides(const Order *order, OrderState state, const LocationId *locations,
                              ThreadSet threads, uint8_t *ranked) {
    ThreadSet looping = threads_in_loops(order, locations, threads);
    ThreadSet side = side_of(order, turn_of(state));
    unsigned count = append_rotated(threads & ~looping, 0, ranked, 0);
    count = append_rotated(looping & side, 0, ranked, count);
    return append_rotated(looping & ~side, 0, ranked, count);
}

static uint64_t random_rank(const Order *order, unsigned thread, LocationId location) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t rank = (order->choice.parameters[0] + UINT64_C(1)) * odd;
    rank = (rank ^ (rank >> 32U) ^ ((uint64_t)location * MAX_THREADS + thread)) * odd;
    return (rank ^ (rank >> 29U)) * odd;
}

static unsigned rank_at_random(const Order *order, OrderState state G_GNUC_UNUSED,
                               const LocationId *locations, ThreadSet threads, uint8_t *ranked) {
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

/* A parent keeps its turn, so that the threads which it creates in a row start together. */
static OrderState pass_after_step(const Order *order, OrderState state G_GNUC_UNUSED,
                                  unsigned thread, StepId step) {
    bool creates = program_step(order->program, step)->kind == STEP_CREATE;
    return make_state(creates ? thread : thread + 1, 0);
}

static OrderState pass_after_round(const Order *order, OrderState state, unsigned thread,
                                   StepId step) {
    return order->ends_round[step] ? make_state(thread + 1, 0) : state;
}

static OrderState pass_by_ratio(const Order *order, OrderState state, unsigned thread,
                                StepId step) {
    if (!order->ends_round[step]) {
        return state;
    }
    uint32_t rounds = turn_of(state) == thread ? rounds_of(state) + 1 : 1;
    return rounds < order->choice.parameters[thread != 1] ? make_state(thread, rounds)
                                                          : make_state(thread + 1, 0);
}

static OrderState pass_by_sides(const Order *order, OrderState state, unsigned thread,
                                StepId step) {
    if (!order->ends_round[step]) {
        return state;
    }
    if (!thread_set_has(side_of(order, 0), thread)) {
        return make_state(0, 0);
    }
    uint32_t done = rounds_of(state) + 1;
    return done < order->choice.parameters[1] ? make_state(0, done) : make_state(1, 0);
}

/* A row has a name, its parameters, its help, how it ranks the threads, and how the turn passes
 * (NULL if it never does). The first rows are those of OrderKind. */
#define ORDERS(ROW)                                                                                \
    ROW("seq", NULL, "one thread after the other", rank_by_turn, NULL)                             \
    ROW("lockstep", NULL, "threads take turns, a step each", rank_by_turn, pass_after_step)        \
    ROW("loop-lockstep", NULL, "threads take turns, a round of a loop each", rank_by_rounds,       \
        pass_after_round)                                                                          \
    ROW("ratio", "A:B", "A rounds of the first thread created, then B of each other",              \
        rank_by_rounds, pass_by_ratio)                                                             \
    ROW("sides", "SET:A",                                                                          \
        "A rounds of the first side, then one of the second; each side runs its threads "          \
        "in a row, and bit i of SET puts the i-th thread created on the first",                    \
        rank_by_sides, pass_by_sides)                                                              \
    ROW("random", "SEED", "by a random rank for each thread and location", rank_at_random, NULL)

#define AXIS_VALUE(name, parameters, help, rank, pass) {name, parameters, help},
#define BEHAVIOUR(name, parameters, help, rank, pass) {rank, pass},

static const AxisValue order_values[] = {ORDERS(AXIS_VALUE)};

const Axis order_axis = {"order", "which trace stands for its class", order_values,
                         G_N_ELEMENTS(order_values)};

static const struct {
    unsigned (*rank)(const Order *order, OrderState state, const LocationId *locations,
                     ThreadSet threads, uint8_t *ranked);
    OrderState (*pass)(const Order *order, OrderState state, unsigned thread, StepId step);
} behaviours[] = {ORDERS(BEHAVIOUR)};

static bool is_round_count(uint32_t rounds) { return rounds >= 1 && rounds <= MAX_RATIO; }

const char *order_refusal(Choice choice) {
    bool is_ratio = choice.value == ORDER_RATIO;
    bool is_out_of_range =
        (is_ratio && !is_round_count(choice.parameters[0])) ||
        ((is_ratio || choice.value == ORDER_SIDES) && !is_round_count(choice.parameters[1]));
    return is_out_of_range ? "a turn takes from 1 to " G_STRINGIFY(MAX_RATIO) " rounds" : NULL;
}

unsigned order_rank(const Order *order, OrderState state, const LocationId *locations,
                    ThreadSet threads, uint8_t *ranked) {
    return behaviours[order->choice.value].rank(order, state, locations, threads, ranked);
}

OrderState order_after(const Order *order, OrderState state, unsigned thread, StepId step) {
    return behaviours[order->choice.value].pass == NULL
               ? 0
               : behaviours[order->choice.value].pass(order, state, thread, step);
}
