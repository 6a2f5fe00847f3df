#include "portfolio/bisim/runs.h"

#include "portfolio/termination/recurrence.h"
#include "portfolio/termination/transcript.h"
#include "shared/program/ranges.h"

static const Link *link_of(const Graph *graph, const Link *edge) {
    return links_at(graph->system.links, edge->label);
}

/* An excuse that depends on data counts as given, which only adds fair runs. */
static bool may_be_excused(const Graph *graph, uint32_t node, Obligations missed) {
    const FairSystem *system = &graph->system;
    for (unsigned i = 0; i < MAX_OBLIGATIONS; i++) {
        if ((missed & obligation_bit(i)) != 0 &&
            (system->excuse == NULL || term_is_false(system->excuse(system->context, node, i)))) {
            return false;
        }
    }
    return true;
}

/* A fair run stays in one component, and there avoids the states that have no excuse for what the
 * component does not grant. Returns whether that removed any edge. */
static bool drop_unfair_edges(const Graph *graph, const Quotient *quotient, GArray *edges) {
    g_autofree uint32_t *components = links_components(quotient_size(quotient), edges);
    g_autofree Obligations *granted = g_new0(Obligations, quotient_size(quotient));
    guint count = edges->len;
    for (guint i = 0; i < count; i++) {
        const Link *edge = links_at(edges, i);
        granted[components[edge->from]] |=
            components[edge->from] == components[edge->to] ? edge->grants : 0;
    }
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        const Link *edge = links_at(edges, i);
        Obligations missed = graph->system.obligations & ~granted[components[edge->from]];
        if (components[edge->from] == components[edge->to] &&
            may_be_excused(graph, quotient_location(quotient, edge->from), missed)) {
            *links_at(edges, kept++) = *edge;
        }
    }
    g_array_set_size(edges, kept);
    return kept < count;
}

GArray *fair_edges(const Graph *graph, const Quotient *quotient) {
    const GArray *all = quotient_edges(quotient);
    GArray *edges = g_array_new(false, false, sizeof(Link));
    for (guint i = 0; i < all->len; i++) {
        if (!graph_passage(graph, link_of(graph, links_at(all, i))->label)->is_spurious) {
            g_array_append_vals(edges, links_at(all, i), 1);
        }
    }
    while (drop_unfair_edges(graph, quotient, edges)) {
    }
    return edges;
}

/* A path in the quotient, and the graph's links along it as one. */
typedef struct {
    Graph *graph;
    uint32_t class_count;
    uint32_t class;
    Link link;
} Route;

static Route route_from(Graph *graph, const Quotient *quotient, uint32_t class) {
    uint32_t node = quotient_location(quotient, class);
    return (Route){graph, quotient_size(quotient), class, {node, node, .guard = term_true()}};
}

static void route_take(Route *route, const Link *edge) {
    route->link = graph_compose(route->graph, &route->link, link_of(route->graph, edge));
    route->class = edge->to;
}

/* Goes to `goal` by a shortest path, if there is one. */
static bool route_extend(Route *route, const GArray *edges, uint32_t goal) {
    g_autofree bool *is_goal = g_new0(bool, route->class_count);
    is_goal[goal] = true;
    g_autofree uint32_t *distances = links_distances(route->class_count, edges, is_goal);
    g_auto(Exits) exits = exits_new(route->class_count, edges);
    while (route->class != goal && distances[route->class] != NO_ID) {
        const uint32_t *exit = &exits.order[exits.starts[route->class]];
        while (distances[links_at(edges, *exit)->to] >= distances[route->class]) {
            exit++;
        }
        route_take(route, links_at(edges, *exit));
    }
    return route->class == goal;
}

/* Opens a scope in which the solver has a model of the condition, if it returns true. */
static bool open_model(const Graph *graph, Solver *solver, Term condition) {
    solver_push(solver);
    solver_assert(solver, term_and(condition, program_ranges(graph->program, condition)));
    return solver_check(solver, 0, NULL) == SOLVER_SAT;
}

Schedule *lasso_through(Graph *graph, const Quotient *quotient, const GArray *edges,
                        Solver *solver) {
    uint32_t start = links_at(edges, 0)->from;
    Route stem = route_from(graph, quotient, 0);
    route_extend(&stem, quotient_edges(quotient), start);
    Route loop = route_from(graph, quotient, start);
    Obligations granted = 0;
    for (guint i = 0; i < edges->len; i++) {
        const Link *edge = links_at(edges, i);
        bool is_needed = i == 0 || (edge->grants & graph->system.obligations & ~granted) != 0;
        if (is_needed && route_extend(&loop, edges, edge->from)) {
            route_take(&loop, edge);
            granted |= loop.link.grants;
        }
    }
    route_extend(&loop, edges, start);
    Term condition = term_and(stem.link.guard, graph_after(graph, &stem.link, loop.link.guard));
    Schedule *lasso = open_model(graph, solver, condition)
                          ? recurrence_find(graph, solver, &stem.link, &loop.link)
                          : NULL;
    solver_pop(solver);
    return lasso;
}

Schedule *run_to_last_class(Graph *graph, const Quotient *quotient, Solver *solver) {
    const GArray *edges = quotient_edges(quotient);
    Route route = route_from(graph, quotient, 0);
    route_extend(&route, edges, quotient_size(quotient) - 1);
    Schedule *schedule = open_model(graph, solver, route.link.guard)
                             ? transcript_of_run(graph, solver, &route.link)
                             : NULL;
    solver_pop(solver);
    return schedule;
}
