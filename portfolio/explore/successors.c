/* The edges of the graph that graph.h describes. */
#include "portfolio/explore/graph.h"

/* Stopping early is always sound: it only stores one more state. */
enum { MAX_RUN = 4096, MAX_SYMBOLS_IN_RUN = 8, MANY_INPUTS = 12 };

static bool may_take(Graph *graph, uint32_t thread, const Action *action) {
    if (!cases_decide(&graph->cases, world_attempt(graph->world, thread, action))) {
        return false;
    }
    bool is_over =
        action->step->kind == STEP_CREATE && graph->world->thread_count >= graph->thread_limit;
    graph->has_hit_limit |= is_over;
    graph->cases.has_looked_around |= action->step->kind == STEP_CREATE;
    return !is_over;
}

static bool reads_many_inputs(const Program *program, const Step *step) {
    unsigned count = 0;
    for (uint32_t i = 0; step->read_count > MANY_INPUTS && i < step->read_count; i++) {
        count += program_variable(program, step->reads[i])->kind == VARIABLE_INPUT;
    }
    return count > MANY_INPUTS;
}

/* Many inputs have too many combinations to go through, so they stay symbols until one is tested.
 */
static void take(Graph *graph, uint32_t thread, const Action *action, uint32_t joined) {
    World *world = graph->world;
    bool is_lazy = action->has_inputs && reads_many_inputs(world->program, action->step);
    calculator_allow_splits(&world->calculator, !is_lazy);
    world_take(world, thread, action, joined);
    calculator_allow_splits(&world->calculator, true);
}

static bool is_any_on(Graph *graph, uint32_t thread, const Action *probes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (cases_decide(&graph->cases, world_attempt(graph->world, thread, &probes[i]))) {
            return true;
        }
    }
    return false;
}

/* NULL unless exactly one step is enabled. It is then the one that was last attempted. */
static const Action *only_move(Graph *graph, uint32_t thread, const Place *place) {
    const Action *found = NULL;
    for (uint32_t i = 0; i < place->move_count; i++) {
        if (may_take(graph, thread, &place->moves[i])) {
            if (found) {
                return NULL;
            }
            found = &place->moves[i];
            if (place->is_exclusive) {
                return found;
            }
        }
    }
    bool was_last = found == &place->moves[place->move_count - 1];
    return found && (was_last || may_take(graph, thread, found)) ? found : NULL;
}

static uint32_t only_match(Graph *graph, const Action *join) {
    uint32_t found = NO_ID;
    for (uint32_t other = 0; other < graph->world->thread_count; other++) {
        if (cases_decide(&graph->cases, world_match(graph->world, join, other))) {
            if (found != NO_ID) {
                return NO_ID;
            }
            found = other;
        }
    }
    return found;
}

/* Returns the step, or NULL if there is not just one way to go; then the caller winds back. */
static const Step *take_only_step(Graph *graph, uint32_t thread, const Place *place) {
    if (is_any_on(graph, thread, place->failures, place->failure_count) ||
        is_any_on(graph, thread, place->waits, place->wait_count)) {
        return NULL;
    }
    const Action *action = only_move(graph, thread, place);
    uint32_t joined = action && place->is_join ? only_match(graph, action) : NO_ID;
    if (!action || graph->cases.has_forked || (place->is_join && joined == NO_ID)) {
        return NULL;
    }
    take(graph, thread, action, joined);
    return graph->cases.has_forked ? NULL : action->step;
}

/* Notices, by Brent's method, when a thread that runs alone seems to go round in circles. */
typedef struct {
    uint64_t saved;
    uint32_t rounds;
} CycleWatch;

static bool is_repeating(CycleWatch *watch, const World *world, uint32_t thread) {
    if (watch->rounds++ == 0) {
        return false;
    }
    LocationId location = world_location(world, thread);
    const SlotList *live = layout_live_slots(world->layout, location);
    uint64_t hash = hash_mix(
        location, pool_hash((const uint64_t *)world->shared, world->layout->changing_count));
    for (uint32_t i = 0; i < live->count; i++) {
        hash = hash_mix(hash, (uint64_t)world->frames[thread][live->slots[i]]);
    }
    if (hash == watch->saved) {
        return true;
    }
    watch->saved = (watch->rounds & (watch->rounds - 1)) == 0 ? hash : watch->saved;
    return false;
}

/* First the steps that a thread takes alone in any state, then those that it takes alone in this.
 */
typedef enum { STRETCH_PRIVATE, STRETCH_ALONE } Stretch;

static bool runs_alone(Graph *graph, uint32_t thread, Stretch stretch, const Step *last) {
    World *world = graph->world;
    const Place *place = world_place_of(world, thread);
    uint32_t youngest = world->thread_count - 1;
    bool is_shut_out = youngest >= graph->thread_count &&
                       world_location(world, youngest) != NO_ID &&
                       world_place_of(world, youngest)->kind == LOCATION_ATOMIC;
    if (place->move_count == 0 || is_shut_out) {
        return false;
    }
    if (place->kind == LOCATION_ATOMIC) {
        return stretch == STRETCH_ALONE && place->access_count == 0;
    }
    return stretch == STRETCH_ALONE ? persistence_is_alone(graph->persistence, thread, last)
                                    : persistence_is_private(graph->persistence, thread);
}

static void run_on(Graph *graph, uint32_t thread, Stretch stretch) {
    World *world = graph->world;
    Cases *cases = &graph->cases;
    CycleWatch watch = {0};
    const Step *last = NULL; /* what persistence_is_alone has yet to be told */
    for (unsigned length = 0; graph->is_reduced && length < MAX_RUN; length++) {
        const Place *place = world_place_of(world, thread);
        if (!runs_alone(graph, thread, stretch, last) ||
            (place->is_loop_head && is_repeating(&watch, world, thread)) ||
            __builtin_popcountll(cases->used.symbols ^ graph->used.symbols) > MAX_SYMBOLS_IN_RUN) {
            return;
        }
        Mark mark = world_mark(world);
        cases->has_forked = false;
        cases->is_single = true;
        const Step *taken = take_only_step(graph, thread, place);
        cases->is_single = false;
        if (!taken) {
            world_rewind(world, mark);
            return;
        }
        last = place->kind == LOCATION_ATOMIC ? NULL : taken;
        graph->step_count++;
        if (graph->slumber) {
            slumber_cross(graph->slumber, taken->id);
        }
    }
}

static void begin_edge(Graph *graph, uint32_t thread, const Action *action, uint32_t joined) {
    take(graph, thread, action, joined);
    if (graph->slumber) {
        slumber_begin_edge(graph->slumber, thread);
        slumber_cross(graph->slumber, action->step->id);
    }
    run_on(graph, thread, STRETCH_PRIVATE);
}

static void finish_edge(Graph *graph, uint32_t thread) {
    run_on(graph, thread, STRETCH_ALONE);
    if (persistence_expects_checks(graph->persistence)) {
        recycler_collect(graph->cases.recycler);
        graph->emit(graph, graph->context);
    }
}

static void expand_action(Graph *graph, uint32_t thread, const Action *action, uint32_t joined) {
    World *world = graph->world;
    Cases *cases = &graph->cases;
    Mark mark = world_mark(world);
    do {
        cases->used = graph->used;
        cases->has_looked_around = false;
        graph->step_count++;
        bool moves = may_take(graph, thread, action) &&
                     (joined == NO_ID || cases_decide(cases, world_match(world, action, joined)));
        if (moves) {
            begin_edge(graph, thread, action, joined);
        }
        if (graph->move_cache && cases->has_looked_around) {
            move_cache_abandon(graph->move_cache);
        } else if (graph->move_cache && moves) {
            move_cache_record(graph->move_cache, thread, mark);
        }
        if (moves) {
            finish_edge(graph, thread);
        }
        world_rewind(world, mark);
    } while (cases_advance(cases));
}

static bool recall_moves(Graph *graph, uint32_t thread) {
    const Write *write = NULL;
    const Write *end = NULL;
    if (!graph->move_cache || !move_cache_find(graph->move_cache, thread, &write, &end)) {
        return false;
    }
    Mark mark = world_mark(graph->world);
    while (write < end) {
        graph->cases.used = graph->used;
        graph->step_count++;
        write = move_cache_take(graph->world, thread, write);
        finish_edge(graph, thread);
        world_rewind(graph->world, mark);
    }
    return true;
}

static void expand_thread(Graph *graph, uint32_t thread) {
    if (recall_moves(graph, thread)) {
        return;
    }
    World *world = graph->world;
    const Place *place = world_place_of(world, thread);
    for (uint32_t i = 0; !place->is_join && i < place->move_count; i++) {
        expand_action(graph, thread, &place->moves[i], NO_ID);
    }
    for (uint32_t other = 0; place->is_join && other < world->thread_count; other++) {
        if (world_place_of(world, other)->kind == LOCATION_FINISHED &&
            !world_has_twin_before(world, other)) {
            expand_action(graph, thread, &place->moves[0], other);
        }
    }
    if (graph->move_cache) {
        move_cache_commit(graph->move_cache);
    }
}

void graph_expand(Graph *graph, bool is_chosen) {
    World *world = graph->world;
    world->calculator.epoch++;
    calculator_allow_splits(&world->calculator, true);
    for (uint32_t rank = 0; rank < world->thread_count; rank++) {
        uint32_t thread = graph->slumber ? slumber_thread_at(graph->slumber, rank) : rank;
        if (thread == NO_ID || !graph->movers[thread] || graph->chosen[thread] != is_chosen) {
            continue;
        }
        expand_thread(graph, thread);
        if (graph->slumber) {
            slumber_note_explored(graph->slumber, thread);
        }
    }
    calculator_allow_splits(&world->calculator, false);
}
