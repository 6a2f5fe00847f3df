/* Shares nothing with the engine: no automaton, no reduction, and components by plain reachability.
 */
#include "tests/support/spinner.h"

enum { ABSENT = UINT8_MAX, NOBODY = SPINNER_THREADS };

typedef struct {
    uint8_t locations[SPINNER_THREADS];
    uint8_t values[SPINNER_VARIABLES + 1]; /* the input's is 0 in a stored state */
    /* For the goals about a prefix: 0 while it is open, 1 once it is met. */
    uint8_t phase;
} State;

typedef struct {
    State state;
    bool p, q, is_atomic;
    unsigned enabled; /* a bit for each thread */
} Vertex;

typedef struct {
    guint from, to;
    unsigned thread; /* NOBODY where an ended run repeats its state */
} Edge;

typedef struct {
    const Program *program;
    Goal goal;
    GArray *vertices, *edges; /* spurious steps make vertices, but no edges */
    GHashTable *numbers;
} Oracle;

static Term value_in(Term variable, void *state) {
    return term_integer(((const State *)state)->values[variable->symbol.variable]);
}

static Number evaluate(Term term, const State *state) {
    return term_substitute(term, value_in, (void *)state)->value;
}

static Vertex *vertex_at(const Oracle *oracle, guint index) {
    return &g_array_index(oracle->vertices, Vertex, index);
}

static LocationKind kind_of(const Oracle *oracle, const State *state, unsigned thread) {
    uint8_t location = state->locations[thread];
    return location == ABSENT ? LOCATION_PLAIN : program_location(oracle->program, location)->kind;
}

/* The vertex of a state, after the goal has looked at it. */
static guint enter(Oracle *oracle, State state) {
    const Temporal *temporal = &oracle->program->temporal;
    Vertex vertex = {.p = temporal->atom_count > 0 && evaluate(temporal->atoms[0], &state),
                     .q = temporal->atom_count > 0 && evaluate(temporal->atoms[1], &state)};
    if (oracle->goal == GOAL_P_WITHOUT_LATER_Q) {
        state.phase = !vertex.q && (state.phase || vertex.p);
    } else if (oracle->goal == GOAL_NO_Q_WHILE_P && state.phase == 0) {
        state.phase = vertex.q ? 2 : !vertex.p;
    }
    state.values[SPINNER_VARIABLES] = 0;
    vertex.state = state;
    g_autoptr(GBytes) key = g_bytes_new(&state, sizeof state);
    if (!g_hash_table_contains(oracle->numbers, key)) {
        g_hash_table_insert(oracle->numbers, g_bytes_ref(key),
                            GUINT_TO_POINTER(oracle->vertices->len));
        g_array_append_val(oracle->vertices, vertex);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(oracle->numbers, key));
}

static void take(Oracle *oracle, guint from, unsigned thread, const Step *step,
                 const State *state) {
    State next = *state;
    next.locations[thread] = (uint8_t)step->to;
    if (step->kind != STEP_MOVE) {
        next.locations[step->started] =
            step->kind == STEP_JOIN
                ? ABSENT
                : (uint8_t)program_routine(oracle->program, step->started)->entry;
    }
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        next.values[step->assignments[i].variable] =
            (uint8_t)evaluate(step->assignments[i].value, state);
    }
    Edge edge = {from, enter(oracle, next), thread};
    if (!step->is_spurious) {
        g_array_append_val(oracle->edges, edge);
    }
}

/* Returns whether the thread is blocked, or waits in vain to join. */
static bool move_thread(Oracle *oracle, guint from, unsigned thread, bool may_move) {
    State state = vertex_at(oracle, from)->state;
    const Location *location = program_location(oracle->program, state.locations[thread]);
    bool waits = false;
    for (uint32_t i = 0; i < 3 * location->step_count; i++) {
        const Step *step = program_step(oracle->program, location->first_step + i / 3);
        state.values[SPINNER_VARIABLES] = (uint8_t)(i % 3);
        bool is_on = step->kind == STEP_JOIN
                         ? kind_of(oracle, &state, step->started) == LOCATION_FINISHED
                         : evaluate(term_and(step->guard, step->defined), &state);
        waits |= step->kind == STEP_JOIN ? !is_on : step->kind == STEP_BLOCKED && is_on;
        if (is_on && may_move && !step_is_probe(step)) {
            vertex_at(oracle, from)->enabled |= (unsigned)!step->is_spurious << thread;
            take(oracle, from, thread, step, &state);
        }
    }
    return waits;
}

static void expand(Oracle *oracle, guint from) {
    State state = vertex_at(oracle, from)->state;
    bool has_stopped = false;
    bool is_atomic = false;
    for (unsigned thread = 0; thread < SPINNER_THREADS; thread++) {
        has_stopped |= kind_of(oracle, &state, thread) == LOCATION_STOPPED;
        is_atomic |= kind_of(oracle, &state, thread) == LOCATION_ATOMIC;
    }
    vertex_at(oracle, from)->is_atomic = is_atomic;
    bool all_rest = true;
    for (unsigned thread = 0; !has_stopped && thread < SPINNER_THREADS; thread++) {
        LocationKind kind = kind_of(oracle, &state, thread);
        if (state.locations[thread] != ABSENT && kind != LOCATION_FINISHED) {
            all_rest &= move_thread(oracle, from, thread, !is_atomic || kind == LOCATION_ATOMIC);
        }
    }
    if (all_rest && oracle->program->properties == PROPERTY_LTL) {
        g_array_append_val(oracle->edges, ((Edge){from, from, NOBODY}));
    }
}

/* The vertices `within` that `root` reaches, or that reach it. */
static bool *closure(const Oracle *oracle, guint root, const bool *within, bool is_forward) {
    bool *is_reached = g_new0(bool, oracle->vertices->len);
    is_reached[root] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint i = 0; i < oracle->edges->len; i++) {
            Edge edge =
                g_array_index(oracle->edges, Edge, is_forward ? i : oracle->edges->len - 1 - i);
            guint near = is_forward ? edge.from : edge.to;
            guint far = is_forward ? edge.to : edge.from;
            if (is_reached[near] && within[far] && !is_reached[far]) {
                has_grown = is_reached[far] = true;
            }
        }
    }
    return is_reached;
}

static bool has_bad_cycle(const Oracle *oracle, bool *within);

static bool is_bad_component(const Oracle *oracle, bool *members) {
    unsigned moved = 0;
    bool has_culprit = false;
    for (guint i = 0; i < oracle->edges->len; i++) {
        Edge edge = g_array_index(oracle->edges, Edge, i);
        if (members[edge.from] && members[edge.to]) {
            moved |= 1U << edge.thread;
            has_culprit |= oracle->program->properties != PROPERTY_THREAD_TERMINATION ||
                           program_routine(oracle->program, edge.thread)->must_end;
        }
    }
    Vertex any = {0};
    unsigned always_enabled = ~0U;
    for (guint i = 0; i < oracle->vertices->len; i++) {
        const Vertex *vertex = vertex_at(oracle, i);
        any.p |= members[i] && vertex->p;
        any.q |= members[i] && vertex->q;
        any.enabled |= members[i] && !vertex->is_atomic ? vertex->enabled : 0;
        always_enabled &= members[i] && !vertex->is_atomic ? vertex->enabled : ~0U;
    }
    Fairness fairness = oracle->program->temporal.fairness;
    if (!has_culprit || (oracle->goal == GOAL_OFTEN_P && !any.p) ||
        (fairness == FAIRNESS_WEAK && (always_enabled & any.enabled & ~moved))) {
        return false;
    }
    bool has_shrunk = false;
    for (guint i = 0; i < oracle->vertices->len; i++) {
        const Vertex *vertex = vertex_at(oracle, i);
        bool starves =
            fairness == FAIRNESS_STRONG && !vertex->is_atomic && (vertex->enabled & ~moved);
        if (members[i] && (starves || (oracle->goal == GOAL_OFTEN_Q_IF_P && vertex->p && !any.q))) {
            members[i] = false;
            has_shrunk = true;
        }
    }
    return !has_shrunk || has_bad_cycle(oracle, members);
}

static bool has_bad_cycle(const Oracle *oracle, bool *within) {
    for (guint root = 0; root < oracle->vertices->len; root++) {
        if (within[root]) {
            g_autofree bool *ahead = closure(oracle, root, within, true);
            g_autofree bool *members = closure(oracle, root, ahead, false);
            for (guint i = 0; i < oracle->vertices->len; i++) {
                within[i] &= !members[i];
            }
            if (is_bad_component(oracle, members)) {
                return true;
            }
        }
    }
    return false;
}

static bool may_recur(Goal goal, const Vertex *vertex) {
    switch (goal) {
    case GOAL_FINALLY_NEVER_P: return !vertex->p;
    case GOAL_P_WITHOUT_LATER_Q: return vertex->state.phase == 1;
    case GOAL_NO_Q_WHILE_P: return vertex->state.phase != 2;
    default: return true;
    }
}

bool spinner_has_counterexample(const Program *program, Goal goal) {
    g_autoptr(GArray) vertices = g_array_new(false, false, sizeof(Vertex));
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Oracle oracle = {program, goal, vertices, edges, numbers};
    State start = {{(uint8_t)program_routine(program, 0)->entry, ABSENT, ABSENT}, {0}, 0};
    for (VariableId id = 0; id < SPINNER_VARIABLES; id++) {
        start.values[id] = (uint8_t)program_variable(program, id)->initial->value;
    }
    enter(&oracle, start);
    for (guint i = 0; i < vertices->len; i++) {
        expand(&oracle, i);
    }
    g_autofree bool *within = g_new(bool, vertices->len);
    for (guint i = 0; i < vertices->len; i++) {
        within[i] = may_recur(goal, vertex_at(&oracle, i));
    }
    return has_bad_cycle(&oracle, within);
}
