#include "portfolio/explore/explore.h"

#include "portfolio/explore/cover.h"
#include "portfolio/explore/hunt.h"
#include "portfolio/reduction/order.h"

enum { AXIS_GOAL, AXIS_PRUNE, AXIS_ORDER };
enum { PRUNE_PERSISTENT, PRUNE_SLEEP, PRUNE_ALL, PRUNE_NONE };
enum { GOAL_BOTH, GOAL_PROOF, GOAL_BUGS };

static const AxisValue goals[] = {
    [GOAL_BOTH] = {"both", NULL, "the two below, in turns"},
    [GOAL_PROOF] = {"proof", NULL, "visit every state"},
    [GOAL_BUGS] = {"bugs", NULL, "random schedules and inputs; never TRUE"},
};
static const Axis goal_axis = {"goal", "what the runs are for", goals, G_N_ELEMENTS(goals)};

static const AxisValue prunings[] = {
    [PRUNE_PERSISTENT] = {"persistent", NULL, "move only the threads of a persistent set"},
    [PRUNE_SLEEP] = {"sleep", NULL, "sleep sets, in the preference order"},
    [PRUNE_ALL] = {"all", NULL, "the two above together"},
    [PRUNE_NONE] = {"none", NULL, "move every thread"},
};
static const Axis prune_axis = {"prune", "which steps a proof leaves out", prunings,
                                G_N_ELEMENTS(prunings)};

/* Efforts, in plain steps. */
enum {
    FIRST_SLICE = 2000,
    LONGEST_SLICE = 500000,
    PROOF_PER_HUNT = 3, /* while a proof is in reach, and else the other way round */
    HOPELESS = 1000000, /* without a proof in reach */
};

typedef struct {
    Port *port;
    Cover *cover; /* NULL if no proof is sought */
    Hunt *hunt;   /* likewise for bugs */
    CoverTally counted;
    uint64_t counted_runs;
    uint64_t in_vain; /* the effort since a proof went out of reach */
    bool is_covered;
} Search;

static void report_counts(Search *search) {
    Port *port = search->port;
    if (search->cover) {
        CoverTally tally = cover_tally(search->cover);
        port->count(port, "states", tally.states - search->counted.states);
        port->count(port, "steps", tally.steps - search->counted.steps);
        port->count(port, "state_bytes", tally.bytes - search->counted.bytes);
        port->count(port, "solver_calls", tally.solver_calls - search->counted.solver_calls);
        search->counted = tally;
    }
    if (search->hunt) {
        port->count(port, "random_runs", hunt_run_count(search->hunt) - search->counted_runs);
        search->counted_runs = hunt_run_count(search->hunt);
    }
}

static bool is_proof_in_reach(const Search *search) {
    return search->cover && !search->is_covered && cover_is_promising(search->cover);
}

/* The states of a crowd are either few, by symmetry, or far too many. */
static bool favours_proof(const Search *search, uint64_t effort) {
    return is_proof_in_reach(search) &&
           !(effort == LONGEST_SLICE && search->hunt && hunt_most_threads(search->hunt) >= CROWD);
}

static void advance_cover(Search *search, uint64_t effort, Outcome *outcome) {
    if (search->hunt && hunt_most_threads(search->hunt) >= MANY_THREADS) {
        cover_expect_crowd(search->cover);
    }
    effort = favours_proof(search, effort) ? PROOF_PER_HUNT * effort : effort / PROOF_PER_HUNT;
    search->is_covered = cover_advance(search->cover, effort, &outcome->counterexample);
    if (!outcome->reason && cover_doubt(search->cover)) {
        outcome->reason = cover_doubt(search->cover);
        search->port->bar_true(search->port, outcome->reason);
    }
}

/* Returns whether the search is over. A cover that ends in doubt has tried only a few runs to each
 * bad state, so the hunt goes on for a while. */
static bool take_slice(Search *search, uint64_t effort, Outcome *outcome) {
    if (search->hunt) {
        bool is_deep_in_proof = effort == LONGEST_SLICE && favours_proof(search, effort);
        outcome->counterexample =
            hunt_advance(search->hunt, is_deep_in_proof ? effort / 2 : effort);
    }
    if (!outcome->counterexample && search->cover && !search->is_covered) {
        advance_cover(search, effort, outcome);
    }
    bool had_hope = search->in_vain < HOPELESS;
    search->in_vain += is_proof_in_reach(search) ? 0 : effort;
    if (had_hope && search->in_vain >= HOPELESS) {
        search->port->yield(search->port);
    }
    if (outcome->counterexample) {
        outcome->verdict = VERDICT_FALSE;
    } else if (search->is_covered && !outcome->reason) {
        outcome->verdict = VERDICT_TRUE;
    }
    return outcome->verdict != VERDICT_UNKNOWN ||
           (search->is_covered && (!search->hunt || search->in_vain >= HOPELESS));
}

static Pruning pruning_of(const Strategy *strategy) {
    unsigned value = strategy->choices[AXIS_PRUNE].value;
    return (Pruning){.uses_persistent_sets = value == PRUNE_PERSISTENT || value == PRUNE_ALL,
                     .uses_sleep_sets = value == PRUNE_SLEEP || value == PRUNE_ALL,
                     .order = strategy->choices[AXIS_ORDER],
                     .part = strategy->part,
                     .part_count = strategy->part_count};
}

/* One question about a large table can keep the solver, and so the random runs, for seconds. */
static bool has_large_table(const Program *program) {
    enum { MANY_CELLS = 256 };
    bool has = false;
    for (VariableId id = 0; id < program->variables->len; id++) {
        Term initial = program_variable(program, id)->initial;
        has |= initial != NULL && initial->depth > MANY_CELLS;
    }
    return has;
}

static Outcome explore(const Program *program, const Strategy *strategy, Port *port) {
    unsigned goal = strategy->choices[AXIS_GOAL].value;
    Layout *layout = layout_new(program);
    Search search = {.port = port};
    search.cover = goal != GOAL_BUGS ? cover_new(layout, pruning_of(strategy)) : NULL;
    bool uses_symbols = goal == GOAL_BOTH || !has_large_table(program);
    search.hunt =
        goal != GOAL_PROOF ? hunt_new(layout, strategy->seed + strategy->part, uses_symbols) : NULL;
    Outcome outcome = {0};
    for (uint64_t effort = FIRST_SLICE; !take_slice(&search, effort, &outcome);
         effort = MIN(2 * effort, LONGEST_SLICE)) {
        if (effort == LONGEST_SLICE) {
            report_counts(&search);
        }
    }
    report_counts(&search);
    if (outcome.verdict == VERDICT_TRUE && port->wants_proof) {
        outcome.proof = json_pack("{sI}", "states", (json_int_t)search.counted.states);
    }
    g_clear_pointer(&search.hunt, hunt_free);
    g_clear_pointer(&search.cover, cover_free);
    layout_free(layout);
    return outcome;
}

/* The states are no smaller than the search that finds them, so the check is that search. */
static const char *check(const Program *program, const Strategy *strategy, const json_t *proof) {
    if (!json_is_integer(json_object_get(proof, "states"))) {
        return "it is not the record of an exhaustive search";
    }
    Layout *layout = layout_new(program);
    Cover *cover = cover_new(layout, pruning_of(strategy));
    g_autoptr(Schedule) counterexample = NULL;
    while (!cover_advance(cover, LONGEST_SLICE, &counterexample) && !cover_doubt(cover)) {
    }
    const char *objection = counterexample ? "a bad state can be reached" : cover_doubt(cover);
    cover_free(cover);
    layout_free(layout);
    return objection;
}

static const char *refusal(const Strategy *strategy) {
    const char *order_problem = order_refusal(strategy->choices[AXIS_ORDER]);
    if (order_problem != NULL) {
        return order_problem;
    }
    if (strategy->choices[AXIS_ORDER].value != ORDER_SEQ && !pruning_of(strategy).uses_sleep_sets) {
        return "an order matters only with sleep sets";
    }
    bool is_pruned = strategy->choices[AXIS_PRUNE].value != PRUNE_PERSISTENT;
    return strategy->choices[AXIS_GOAL].value == GOAL_BUGS && is_pruned
               ? "random runs have nothing to prune"
               : NULL;
}

static void propose(const Program *program, GPtrArray *specs) {
    g_ptr_array_add(specs, g_strdup("goal=both"));
    if (program != NULL && has_large_table(program)) {
        g_ptr_array_add(specs, g_strdup("goal=bugs"));
    }
}

static bool can_split(const Strategy *strategy) {
    return strategy->choices[AXIS_GOAL].value != GOAL_BUGS && !pruning_of(strategy).uses_sleep_sets;
}

const Engine explore_engine = {
    .name = "explore",
    .help = "runs the program: every state for a proof, random schedules for bugs",
    .axes = {&goal_axis, &prune_axis, &order_axis},
    .refusal = refusal,
    .propose = propose,
    .can_split = can_split,
    .search = explore,
    .check = check,
    .checking = "visits every state again, and so trusts this engine",
    .check_repeats_search = true,
};
