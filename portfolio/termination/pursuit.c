#include "portfolio/termination/pursuit.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/termination/recurrence.h"
#include "portfolio/termination/trapping.h"
#include "shared/program/ranges.h"

enum {
    EFFORT_MS = 20,
    LEAST_DETOUR = 24, /* links, beyond the shortest way */
    MAX_DETOUR = 2500,
    LEAST_ROUNDS = 3,
    MAX_ROUNDS = 40,
    MAX_ROUNDS_IN_LOOP = 4,
    EXTRA_WALKS = 5, /* for each ordinary one */
    EXTRA_REACH = 8,
    WORK_FOR_A_WALK = 2000,
    MAX_REWRITTEN_STEPS = 12,
};

/* The graph, or a tail of it. */
typedef struct {
    uint32_t node_count;
    const GArray *links;
    Exits exits;
    const uint32_t *origins; /* NULL for the graph */
} Terrain;

typedef struct {
    Graph *graph;
    GRand *random;
    Solver *solver;    /* holds the guards so far */
    GHashTable *tries; /* see Pursuit */
    unsigned max_tries;
    uint64_t *work; /* see Pursuit */
    bool seeks_traps;
    double straying; /* the chance that a link is chosen without regard to the goal */
    unsigned detour;
    Link past;   /* from NODE_START to here, without its guard */
    Link round;  /* since the round began; its guard is NULL during the stem */
    uint32_t at; /* a node of the terrain */
} Walk;

static bool has_guess(const Program *program, Term term) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(term, variables);
    for (guint i = 0; i < variables->len; i++) {
        const Variable *declared = formula_declaration(program, terms_at(variables, i));
        if (declared != NULL && declared->kind == VARIABLE_GUESS) {
            return true;
        }
    }
    return false;
}

/* That each choice between a value and a guess takes the value, as a counterexample must. */
static Term avoids_guesses(const Program *program, const Link *link) {
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    terms_add_subterms(choices, link->guard, TERM_CHOICE);
    for (uint32_t i = 0; i < link->change_count; i++) {
        terms_add_subterms(choices, link->changes[i].value, TERM_CHOICE);
    }
    Term avoids = term_true();
    for (guint i = 0; i < choices->len; i++) {
        const Term *parts = terms_at(choices, i)->arguments;
        bool is_first = has_guess(program, parts[1]);
        if (is_first != has_guess(program, parts[2]) && !has_guess(program, parts[0])) {
            avoids = term_and(avoids, is_first ? term_not(parts[0]) : parts[0]);
        }
    }
    return avoids;
}

static bool can_hold(Walk *walk, Term guard) {
    uint32_t length = graph_passage(walk->graph, walk->past.label)->length;
    /* The rewriter starts afresh for each question, so it suits only short walks. */
    solver_set_manner(walk->solver,
                      length < MAX_REWRITTEN_STEPS ? SOLVER_REWRITING : SOLVER_DIRECT);
    SolverAnswer answer = solver_check(walk->solver, 1, &guard);
    *walk->work += answer == SOLVER_UNKNOWN ? WORK_FOR_A_WALK : length;
    return answer == SOLVER_SAT;
}

static bool try_link(Walk *walk, const Terrain *terrain, Link link) {
    link.guard = term_and(link.guard, avoids_guesses(walk->graph->program, &link));
    Term guard = graph_after(walk->graph, &walk->past, link.guard);
    guard = term_and(guard, program_ranges(walk->graph->program, guard));
    if (term_is_constant(guard) ? term_is_false(guard) : !can_hold(walk, guard)) {
        return false;
    }
    solver_assert(walk->solver, guard);
    walk->at = link.to;
    link.to = terrain->origins != NULL ? terrain->origins[link.to] : link.to;
    if (walk->round.guard != NULL) {
        walk->round = graph_compose(walk->graph, &walk->round, &link);
    }
    link.guard = term_true();
    walk->past = graph_compose(walk->graph, &walk->past, &link);
    return true;
}

typedef struct {
    const Link *link;
    double cost;
} Option;

static int by_cost(gconstpointer left, gconstpointer right) {
    double first = ((const Option *)left)->cost;
    double second = ((const Option *)right)->cost;
    return (first > second) - (first < second);
}

/* Takes a link, if it can one that grants something `wanted`, else one that lowers the distance. */
static bool take_link(Walk *walk, const Terrain *terrain, const uint32_t *distances,
                      Obligations wanted) {
    g_autoptr(GArray) options = g_array_new(false, false, sizeof(Option));
    bool strays = g_rand_double(walk->random) < walk->straying;
    for (uint32_t i = terrain->exits.starts[walk->at]; i < terrain->exits.starts[walk->at + 1];
         i++) {
        Option option = {links_at(terrain->links, terrain->exits.order[i]),
                         g_rand_double(walk->random)};
        uint32_t distance = distances[option.link->to];
        option.cost += strays || (option.link->grants & wanted) ? 0 : 1.0 + distance;
        if (distance != NO_ID) {
            g_array_append_val(options, option);
        }
    }
    g_array_sort(options, by_cost);
    for (guint i = 0; i < options->len; i++) {
        if (try_link(walk, terrain, *g_array_index(options, Option, i).link)) {
            return true;
        }
    }
    return false;
}

static bool go_to_goal(Walk *walk, const Terrain *terrain, const uint32_t *distances) {
    for (uint64_t left = (uint64_t)distances[walk->at] + walk->detour; distances[walk->at] != 0;
         left--) {
        if (left == 0 || !take_link(walk, terrain, distances, 0)) {
            return false;
        }
    }
    return true;
}

static bool meet_obligation(Walk *walk, const Terrain *terrain, Obligations wanted) {
    g_autofree bool *is_goal = g_new0(bool, terrain->node_count);
    for (guint i = 0; i < terrain->links->len; i++) {
        const Link *link = links_at(terrain->links, i);
        is_goal[link->from] |= (link->grants & wanted) != 0;
    }
    g_autofree uint32_t *distances = links_distances(terrain->node_count, terrain->links, is_goal);
    for (uint64_t left = (uint64_t)distances[walk->at] + walk->detour;
         !(walk->round.grants & wanted); left--) {
        if (left == 0 || !take_link(walk, terrain, distances, wanted)) {
            return false;
        }
    }
    return true;
}

static bool go_round(Walk *walk, const Terrain *terrain, Obligations obligations,
                     const uint32_t *distances_home) {
    walk->round = (Link){.from = walk->past.to, .to = walk->past.to, .guard = term_true()};
    for (Obligations unmet = obligations; unmet != 0; unmet = obligations & ~walk->round.grants) {
        if (!meet_obligation(walk, terrain, unmet)) {
            return false;
        }
    }
    return go_to_goal(walk, terrain, distances_home);
}

/* The same loop after another stem is worth a new try only now and then. */
static bool is_due(Walk *walk, const Link *loop) {
    gpointer key = GSIZE_TO_POINTER((gsize)loop->guard->id << 32U | loop->from);
    unsigned tries = GPOINTER_TO_UINT(g_hash_table_lookup(walk->tries, key));
    if (term_is_false(loop->guard) || tries >= walk->max_tries) {
        return false;
    }
    g_hash_table_insert(walk->tries, key, GUINT_TO_POINTER(tries + 1));
    return true;
}

/* After each round, the last few are tried as the loop. */
static Schedule *circle(Walk *walk, const Tail *tail, unsigned rounds) {
    g_auto(Exits) exits = exits_new(tail->node_count, tail->links);
    Terrain terrain = {tail->node_count, tail->links, exits, tail->origins};
    g_autofree bool *is_home = g_new0(bool, tail->node_count);
    is_home[walk->at] = true;
    g_autofree uint32_t *distances = links_distances(tail->node_count, tail->links, is_home);
    g_autofree Link *stems = g_new(Link, rounds);
    g_autofree Link *taken = g_new(Link, rounds);
    Schedule *schedule = NULL;
    for (unsigned last = 0; schedule == NULL && last < rounds; last++) {
        stems[last] = walk->past;
        if (!go_round(walk, &terrain, tail->obligations, distances)) {
            return NULL;
        }
        Link loop = taken[last] = walk->round;
        bool is_tried = last < 2 * MAX_ROUNDS_IN_LOOP || last + 1 == rounds;
        for (unsigned back = 0;
             is_tried && schedule == NULL && back < MIN(last + 1, MAX_ROUNDS_IN_LOOP); back++) {
            loop = back == 0 ? loop : graph_compose(walk->graph, &taken[last - back], &loop);
            schedule = !is_due(walk, &loop)
                           ? NULL
                           : recurrence_find(walk->graph, walk->solver, &stems[last - back], &loop);
        }
        if (schedule == NULL && walk->seeks_traps && last + 1 == rounds) {
            schedule = trapping_find(walk->graph, walk->solver, &stems[last], &taken[last]);
        }
    }
    return schedule;
}

/* The first walks enter the tail where it is nearest, and later ones anywhere. */
static Schedule *walk_to(Pursuit *pursuit, const Terrain *whole, const Tail *tail,
                         unsigned number) {
    g_autoptr(Solver) solver = solver_new(EFFORT_MS);
    Walk walk = {.graph = pursuit->graph,
                 .random = pursuit->random,
                 .solver = solver,
                 .tries = pursuit->tries,
                 .max_tries = 2 + number,
                 .work = &pursuit->work,
                 .seeks_traps = number > 0 && number < MAX_ROUNDS,
                 .straying = number == 0 ? 0 : g_rand_double(pursuit->random) / (1 + number % 3),
                 .detour = MIN(LEAST_DETOUR << MIN(number / 2, 8), MAX_DETOUR),
                 .past = {.guard = term_true()}};
    uint32_t first = g_rand_int_range(walk.random, 0, (gint32)tail->node_count);
    g_autofree bool *is_goal = g_new0(bool, whole->node_count);
    for (uint32_t i = 0; i < (number % 2 == 0 ? tail->node_count : 1); i++) {
        is_goal[tail->origins[(first + i) % tail->node_count]] = true;
    }
    g_autofree uint32_t *distances = links_distances(whole->node_count, whole->links, is_goal);
    if (!go_to_goal(&walk, whole, distances)) {
        return NULL;
    }
    /* A tail may hold only the runs that have been in its loops for a while. */
    for (unsigned more =
             number < 2 ? 0 : g_rand_int_range(walk.random, 0, (gint32)MIN(number, MAX_ROUNDS));
         more > 0 && take_link(&walk, whole, distances, 0); more--) {
    }
    if (!go_to_goal(&walk, whole, distances)) {
        return NULL;
    }
    while (tail->origins[first] != walk.at) {
        first = first + 1 == tail->node_count ? 0 : first + 1;
    }
    walk.at = first;
    return circle(&walk, tail, MIN(LEAST_ROUNDS + number, MAX_ROUNDS));
}

Schedule *pursuit_run(Pursuit *pursuit, const GPtrArray *suspects, unsigned walks) {
    const FairSystem *system = &pursuit->graph->system;
    g_auto(Exits) exits = exits_new(system->node_count, system->links);
    Terrain whole = {system->node_count, system->links, exits, NULL};
    g_autoptr(GPtrArray) tails = g_ptr_array_new();
    for (guint i = 0; i < suspects->len; i++) {
        if (((const Tail *)suspects->pdata[i])->origins[0] != NODE_DOUBT) {
            g_ptr_array_add(tails, suspects->pdata[i]);
        }
    }
    Schedule *schedule = NULL;
    for (unsigned i = 0; schedule == NULL && tails->len > 0 && i < walks; i++) {
        unsigned count = pursuit->walk_count++;
        schedule = walk_to(pursuit, &whole, tails->pdata[count % tails->len],
                           count / MIN(tails->len, LEAST_ROUNDS));
    }
    /* With threads there are more ways to go round, and a proof costs more as well. */
    unsigned extras = pursuit->graph->slot_count > 1 && tails->len > 0 ? EXTRA_WALKS * walks : 0;
    uint64_t last_work = pursuit->work + (uint64_t)WORK_FOR_A_WALK * walks;
    for (unsigned i = 0; schedule == NULL && i < extras && pursuit->work < last_work; i++) {
        gint32 choice = g_rand_int_range(pursuit->random, 0, (gint32)tails->len);
        schedule = walk_to(pursuit, &whole, tails->pdata[choice], 1 + i % EXTRA_REACH);
    }
    return schedule;
}
