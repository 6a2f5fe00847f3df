#include "portfolio/refine/predicates/tour.h"

#include "portfolio/invariants/sample.h"
#include "portfolio/refine/predicates/path.h"

enum {
    STATES_AHEAD = 300, /* are listed before any run, to see which lead nowhere */
    MAX_STATES = 2000,
    MAX_RUN_LENGTH = 150,
    MAX_RUNS = 400,
    IDLE_RUNS = 40,   /* runs stop after this many in a row have taken no new edge */
    EXIT_ODDS = 6,    /* where a run may choose, it leaves a loop once in so many steps */
    DETOUR_ODDS = 12, /* likewise, it passes over the preferred thread */
};

typedef struct {
    ReductionEdge edge;
    Path *path; /* NULL until a run tries it */
    bool is_taken;
} Road;

typedef struct {
    GArray *roads; /* Road; NULL until they are listed */
    bool is_dead_end;
} Stop;

struct Tour {
    const ReductionView *reduction;
    GArray *stops; /* Stop, by state */
    guint taken_count;
};

static Stop *stop_at(const Tour *tour, uint32_t state) {
    if (state >= tour->stops->len) {
        g_array_set_size(tour->stops, state + 1);
    }
    return &g_array_index(tour->stops, Stop, state);
}

static Road *road_at(const GArray *roads, guint index) {
    return &g_array_index(roads, Road, index);
}

static void clear_road(gpointer road) { g_clear_pointer(&((Road *)road)->path, path_free); }
static void clear_stop(gpointer stop) { g_clear_pointer(&((Stop *)stop)->roads, g_array_unref); }

static GArray *roads_from(const Tour *tour, uint32_t state) {
    if (stop_at(tour, state)->roads == NULL) {
        const ReductionView *reduction = tour->reduction;
        g_autoptr(GArray) edges = g_array_new(false, false, sizeof(ReductionEdge));
        (reduction->conditional_edges != NULL ? reduction->conditional_edges
                                              : reduction->edges)(reduction->context, state, edges);
        GArray *roads = stop_at(tour, state)->roads = g_array_new(false, false, sizeof(Road));
        g_array_set_clear_func(roads, clear_road);
        for (guint i = 0; i < edges->len; i++) {
            Road road = {.edge = g_array_index(edges, ReductionEdge, i)};
            stop_at(tour, road.edge.target == NO_ID ? 0 : road.edge.target);
            g_array_append_val(roads, road);
        }
    }
    return stop_at(tour, state)->roads;
}

static bool leads_nowhere(const Tour *tour, const Road *road) {
    return road->edge.target != NO_ID && stop_at(tour, road->edge.target)->is_dead_end;
}

/* A listed state is a dead end if no bad or unlisted state can be reached from it. */
static void find_dead_ends(Tour *tour) {
    for (uint32_t state = 0; state < tour->stops->len; state++) {
        stop_at(tour, state)->is_dead_end = stop_at(tour, state)->roads != NULL;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t state = tour->stops->len; state-- > 0;) {
            Stop *stop = stop_at(tour, state);
            for (guint i = 0; stop->is_dead_end && i < stop->roads->len; i++) {
                stop->is_dead_end = leads_nowhere(tour, road_at(stop->roads, i));
                has_changed |= !stop->is_dead_end;
            }
        }
    }
}

static bool try_road(const Tour *tour, Sample *sample, Road *road) {
    if (road->path == NULL) {
        const Transition *transitions[] = {road->edge.condition, road->edge.transition};
        bool is_plain = road->edge.condition == NULL;
        road->path = path_new(tour->reduction->program, 2 - is_plain, transitions + is_plain);
    }
    return sample_run(sample, &road->path->effect);
}

static bool stays_in_loop(const Program *program, const Road *road) {
    const Step *step = program_step(program, road->edge.transition->step);
    return program_location(program, step->from)->component ==
           program_location(program, step->to)->component;
}

/* The lower, the sooner a run tries it: new roads, then thread by thread in the order's order. */
static unsigned reluctance(const Tour *tour, const Road *road, unsigned rank, GRand *random) {
    enum { JITTER = 8, WRONG_WAY = JITTER, RANK = 2 * JITTER };
    if (!road->is_taken) {
        return 0;
    }
    bool wants_exit = g_rand_int_range(random, 0, EXIT_ODDS) == 0;
    return 1 + rank * RANK + (unsigned)g_rand_int_range(random, 0, JITTER) +
           (wants_exit || stays_in_loop(tour->reduction->program, road) ? 0 : WRONG_WAY);
}

/* NULL if no road can be taken. */
static Road *take_some_road(const Tour *tour, Sample *sample, uint32_t state, GRand *random) {
    const GArray *roads = roads_from(tour, state);
    g_autofree unsigned *keys = g_new(unsigned, roads->len + 1);
    bool is_detour = g_rand_int_range(random, 0, DETOUR_ODDS) == 0;
    for (guint i = 0, rank = 0; i < roads->len; i++) {
        const Road *road = road_at(roads, i);
        rank += !is_detour && i > 0 &&
                road[-1].edge.transition->thread != road->edge.transition->thread;
        keys[i] = leads_nowhere(tour, road) ? G_MAXUINT : reluctance(tour, road, rank, random);
    }
    for (guint tries = 0; tries < roads->len; tries++) {
        guint best = 0;
        for (guint i = 1; i < roads->len; i++) {
            best = keys[i] < keys[best] ? i : best;
        }
        if (keys[best] != G_MAXUINT && try_road(tour, sample, road_at(roads, best))) {
            return road_at(roads, best);
        }
        keys[best] = G_MAXUINT;
    }
    return NULL;
}

/* False if the tour is of no use. */
static bool run(Tour *tour, Sample *sample, const Path *start, GRand *random) {
    sample_reset(sample);
    uint32_t state = 0;
    bool can_go_on = sample_run(sample, &start->effect);
    for (unsigned length = 0; can_go_on && length < MAX_RUN_LENGTH && state != NO_ID; length++) {
        Road *road = take_some_road(tour, sample, state, random);
        can_go_on = road != NULL;
        if (can_go_on) {
            tour->taken_count += !road->is_taken;
            road->is_taken = true;
            state = road->edge.target;
        }
    }
    return state != NO_ID && tour->stops->len <= MAX_STATES;
}

Tour *tour_new(const ReductionView *reduction, GRand *random) {
    Tour *tour = g_new(Tour, 1);
    *tour = (Tour){reduction, g_array_new(false, true, sizeof(Stop)), 0};
    g_array_set_clear_func(tour->stops, clear_stop);
    for (uint32_t state = 0; state == 0 || state < MIN(tour->stops->len, STATES_AHEAD); state++) {
        roads_from(tour, state);
    }
    find_dead_ends(tour);
    g_autoptr(Sample) sample = sample_new(reduction->program, random);
    g_autoptr(Path) start = path_new(reduction->program, 1, &reduction->start);
    for (unsigned runs = 0, idle = 0; runs < MAX_RUNS && idle < IDLE_RUNS; runs++) {
        guint before = tour->taken_count;
        if (!run(tour, sample, start, random)) {
            tour_free(tour);
            return NULL;
        }
        idle = tour->taken_count == before ? idle + 1 : 0;
    }
    find_dead_ends(tour);
    return tour;
}

void tour_free(Tour *tour) {
    g_array_unref(tour->stops);
    g_free(tour);
}

/* Appends the road to `prefix` if they can run together. */
static bool extend(Prover *prover, GPtrArray *prefix, const Road *road) {
    guint length = prefix->len;
    if (road->edge.condition != NULL) {
        g_ptr_array_add(prefix, (gpointer)road->edge.condition);
    }
    g_ptr_array_add(prefix, (gpointer)road->edge.transition);
    if (road->is_taken && road->edge.condition == NULL) {
        return true; /* if not, that shows at the next new road */
    }
    g_autoptr(Path) path =
        path_new(prover->program, prefix->len, (const Transition *const *)prefix->pdata);
    bool can_run = prover_open(prover, terms_conjunction(path->effect.guards)) == SOLVER_SAT;
    solver_pop(prover->solver);
    g_ptr_array_set_size(prefix, (gint)(can_run ? prefix->len : length));
    return can_run;
}

/* Takes the roads that random runs have missed, and that the trace shows to be open. */
static void follow_trace(Tour *tour, Prover *prover, const Trace *trace) {
    g_autoptr(GPtrArray) prefix = g_ptr_array_new();
    g_ptr_array_add(prefix, (gpointer)tour->reduction->start);
    uint32_t state = 0;
    for (size_t position = 1; position + 1 < MIN(trace->length, MAX_RUN_LENGTH) && state != NO_ID;
         position++) {
        const GArray *roads = roads_from(tour, state);
        state = NO_ID;
        for (guint i = 0; i < roads->len && state == NO_ID; i++) {
            Road *road = road_at(roads, i);
            if (road->edge.transition == trace->transitions[position] &&
                extend(prover, prefix, road)) {
                road->is_taken = true;
                state = road->edge.target;
            }
        }
    }
}

/* Adds to `exits` the roads by which the trace can leave the taken ones. It is in several states at
 * once where it does not say which case of a conditional edge it takes. */
static void find_exits(const Tour *tour, const Trace *trace, GPtrArray *exits) {
    g_autoptr(GHashTable) states = g_hash_table_new(NULL, NULL);
    g_hash_table_add(states, GUINT_TO_POINTER(0));
    for (size_t position = 1; position < trace->length; position++) {
        g_autoptr(GList) present = g_hash_table_get_keys(states);
        g_hash_table_remove_all(states);
        for (const GList *state = present; state != NULL; state = state->next) {
            const GArray *roads = roads_from(tour, GPOINTER_TO_UINT(state->data));
            for (guint i = 0; i < roads->len; i++) {
                Road *road = road_at(roads, i);
                if (road->edge.transition == trace->transitions[position] && road->is_taken) {
                    g_hash_table_add(states, GUINT_TO_POINTER(road->edge.target));
                } else if (road->edge.transition == trace->transitions[position]) {
                    g_ptr_array_add(exits, road);
                }
            }
        }
    }
}

static void add_road(GPtrArray *graph, uint32_t node, const Road *road, Link link) {
    if (road->edge.condition != NULL) {
        uint32_t between = control_graph_add_node(graph);
        control_graph_link(graph, node, (Link){road->edge.condition, between, false});
        node = between;
    }
    control_graph_link(graph, node, link);
}

GPtrArray *tour_graph(Tour *tour, Prover *prover, const Trace *trace) {
    follow_trace(tour, prover, trace);
    g_autoptr(GPtrArray) exits = g_ptr_array_new();
    find_exits(tour, trace, exits);
    if (exits->len == 0) {
        return NULL;
    }
    enum { FIRST_STATE = FLOW_BAD + 1 };
    GPtrArray *graph = control_graph_empty();
    for (uint32_t state = 0; state < tour->stops->len; state++) {
        control_graph_add_node(graph);
    }
    control_graph_link(graph, FLOW_ENTRY, (Link){tour->reduction->start, FIRST_STATE, false});
    for (uint32_t state = 0; state < tour->stops->len; state++) {
        const GArray *roads = stop_at(tour, state)->roads;
        for (guint i = 0; roads != NULL && i < roads->len; i++) {
            const Road *road = road_at(roads, i);
            const Transition *transition = road->edge.transition;
            bool is_needed = transition == trace->transitions[trace->length - 1] ||
                             g_ptr_array_find(exits, road, NULL);
            if (!leads_nowhere(tour, road)) {
                add_road(graph, FIRST_STATE + state, road,
                         road->is_taken ? (Link){transition, FIRST_STATE + road->edge.target, false}
                                        : (Link){transition, FLOW_BAD, !is_needed});
            }
        }
    }
    return graph;
}
