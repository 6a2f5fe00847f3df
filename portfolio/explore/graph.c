#include "portfolio/explore/graph.h"

Graph *graph_new(const Layout *layout, bool is_reduced, uint32_t thread_limit) {
    Graph *graph = g_new0(Graph, 1);
    cases_init(&graph->cases, layout);
    graph->world = graph->cases.world;
    packer_init(&graph->packer, graph->world);
    graph->persistence = persistence_new(graph->world);
    graph->is_reduced = is_reduced;
    graph->thread_limit = thread_limit;
    world_start(graph->world);
    return graph;
}

void graph_free(Graph *graph) {
    persistence_free(graph->persistence);
    packer_release(&graph->packer);
    cases_release(&graph->cases);
    g_free(graph->movers);
    g_free(graph);
}

void graph_load(Graph *graph, const uint64_t *words) {
    World *world = graph->world;
    packer_unpack(&graph->packer, words);
    graph->cases.used = graph->used = recycler_survey(graph->cases.recycler);
    if (graph->capacity < world->thread_count) {
        graph->capacity = 2 * world->thread_count;
        graph->movers = g_renew(bool, graph->movers, (size_t)3 * graph->capacity);
        graph->seeds = graph->movers + graph->capacity;
        graph->chosen = graph->seeds + graph->capacity;
    }
    graph->thread_count = world->thread_count;
    graph->atomic_thread = NO_ID;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        if (world_place_of(world, thread)->kind == LOCATION_ATOMIC) {
            graph->atomic_thread = thread;
        }
    }
}

static bool is_shut_out(const Graph *graph, uint32_t thread) {
    return graph->atomic_thread != NO_ID && graph->atomic_thread != thread;
}

static bool inspect_races_of(Graph *graph, const Inspector *inspector, uint32_t first) {
    for (uint32_t second = first + 1; second < graph->world->thread_count; second++) {
        bool is_repeat = second > first + 1 && world_has_twin_before(graph->world, second);
        graph->pair_count += !is_repeat;
        if (!is_repeat && !(is_shut_out(graph, first) && is_shut_out(graph, second)) &&
            inspect_races(inspector, first, second)) {
            return true;
        }
    }
    return false;
}

bool graph_inspect(Graph *graph, const Inspector *inspector) {
    World *world = graph->world;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        const Place *place = world_place_of(world, thread);
        if (place->failure_count + place->access_count == 0 ||
            world_has_twin_before(world, thread)) {
            continue;
        }
        if ((!is_shut_out(graph, thread) && inspect_failures(inspector, thread)) ||
            (place->access_count > 0 && inspect_races_of(graph, inspector, thread))) {
            return true;
        }
    }
    return inspect_deadlock(inspector);
}

/* 1 if one of the actions is enabled, 0 if none is, and anything else in doubt. */
static Value any_enabled(World *world, uint32_t thread, const Action *actions, uint32_t count) {
    Value answer = 0;
    for (uint32_t i = 0; i < count && answer != 1; i++) {
        Value condition = actions[i].condition->has_inputs
                              ? VALUE_ABSENT
                              : world_attempt(world, thread, &actions[i]);
        answer = condition != 0 ? condition : answer;
    }
    return answer;
}

static Value any_match(World *world, uint32_t thread, const Action *join) {
    if (join->has_inputs) {
        return VALUE_ABSENT;
    }
    Value answer = 0;
    world_attempt(world, thread, join);
    for (uint32_t other = 0; other < world->thread_count && answer != 1; other++) {
        Value match = world_match(world, join, other);
        answer = match != 0 ? match : answer;
    }
    return answer;
}

static void classify(Graph *graph, uint32_t thread) {
    World *world = graph->world;
    const Place *place = world_place_of(world, thread);
    Value can_move = 0;
    if (place->is_join) {
        can_move = any_match(world, thread, &place->moves[0]);
    } else {
        can_move =
            place->is_total ? 1 : any_enabled(world, thread, place->moves, place->move_count);
    }
    graph->movers[thread] = can_move != 0;
    graph->seeds[thread] = (place->is_join ? can_move == 1 : can_move != 0) &&
                           any_enabled(world, thread, place->waits, place->wait_count) == 0;
}

bool graph_choose(Graph *graph) {
    World *world = graph->world;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        if (is_shut_out(graph, thread) || world_has_twin_before(world, thread)) {
            graph->movers[thread] = graph->seeds[thread] = false;
        } else {
            classify(graph, thread);
        }
        graph->chosen[thread] = true;
    }
    if (!graph->is_reduced ||
        !persistence_choose(graph->persistence, graph->movers, graph->seeds, graph->chosen)) {
        return false;
    }
    for (uint32_t thread = world->thread_count; thread-- > 1;) {
        graph->chosen[thread - 1] |= graph->chosen[thread] && world_has_twin_before(world, thread);
    }
    return true;
}
