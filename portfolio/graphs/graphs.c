#include "portfolio/graphs/graphs.h"

#include "portfolio/graphs/proof.h"
#include "portfolio/graphs/refute.h"
#include "portfolio/graphs/weights.h"

enum { AXIS_SEEK, AXIS_WIDEN, AXIS_RANKING };
enum { SEEK_PROOF, SEEK_RUN };

static const AxisValue SEEK_VALUES[] = {
    {"invariant", NULL,
     "nested graphs that hold every state, and ranking functions over their counters"},
    {"run", NULL, "a real run that covers the target or never ends, with few copies of each group"},
};
static const AxisValue WIDEN_VALUES[] = {
    [WIDEN_ANCESTORS] = {"ancestors", NULL, "repeat what a graph has beyond one that it came from"},
    [WIDEN_ANY] = {"any", NULL, "repeat what a graph has beyond any other"},
    [WIDEN_PATIENT] = {"patient", NULL, "repeat only what has grown twice"},
};
static const AxisValue RANKING_VALUES[] = {
    {"weights", NULL, "lexicographic sums of counters with weights that are not negative"},
    {"phases", NULL, "linear functions in several phases, and cases"},
};
static const RankingEffort EFFORT = {.phases = 3, .splits = 2, .questions = 1000000};

static const Axis SEEK_AXIS = {"seek", "what to look for", SEEK_VALUES, G_N_ELEMENTS(SEEK_VALUES)};
static const Axis WIDEN_AXIS = {"widen", "when a part of a graph becomes a group", WIDEN_VALUES,
                                G_N_ELEMENTS(WIDEN_VALUES)};
static const Axis RANKING_AXIS = {"weigh", "the kind of ranking function", RANKING_VALUES,
                                  G_N_ELEMENTS(RANKING_VALUES)};

static const char *refusal(const Strategy *strategy) {
    bool has_choices =
        strategy->choices[AXIS_WIDEN].value != 0 || strategy->choices[AXIS_RANKING].value != 0;
    return strategy->choices[AXIS_SEEK].value == SEEK_RUN && has_choices
               ? "the search for a run neither widens nor ranks"
               : NULL;
}

static void propose(const Program *program, GPtrArray *specs) {
    static const char *const SPECS[] = {"seek=invariant", "seek=run", "widen=patient", "widen=any",
                                        "weigh=phases"};
    bool ranks = program == NULL || program->properties == PROPERTY_TERMINATION;
    for (size_t i = 0; i < G_N_ELEMENTS(SPECS) - !ranks; i++) {
        g_ptr_array_add(specs, g_strdup(SPECS[i]));
    }
}

static Outcome seek_run(const Program *program, const RewriteSystem *system) {
    for (unsigned level = 0; level < REFUTE_LEVELS; level++) {
        GArray *run = refute_at_level(program, system, level);
        if (run != NULL) {
            Schedule *schedule = schedule_new();
            g_array_unref(schedule->rewrites);
            schedule->rewrites = run;
            return (Outcome){.verdict = VERDICT_FALSE, .counterexample = schedule};
        }
    }
    return (Outcome){.reason = "incomplete: no small instance has a counterexample"};
}

/* Most systems end without fairness, and their proofs are then much smaller. */
static bool rank(const Program *program, const RewriteSystem *system, const Transfers *transfers,
                 bool by_weights, GraphProof *proof) {
    for (int is_fair = 0; is_fair <= (program->temporal.fairness != FAIRNESS_NONE); is_fair++) {
        g_auto(CounterSystem) counters = counter_system_new(system, transfers, is_fair);
        g_auto(Inquiry) inquiry = inquiry_new(&counters.system);
        proof->is_fair = is_fair;
        g_array_set_size(proof->uses, 0);
        if (by_weights ? weights_prove(&inquiry, transfers, proof->uses)
                       : ranking_prove(&inquiry, &EFFORT, proof->uses, NULL)) {
            return true;
        }
    }
    return false;
}

static Outcome seek_proof(const Program *program, const RewriteSystem *system,
                          const Strategy *strategy, Port *port) {
    g_auto(GraphProof)
        proof = {cover_compute(system, (Widening)strategy->choices[AXIS_WIDEN].value, COVER_ROOM),
                 false, rule_uses_new()};
    g_autoptr(Transfers) transfers =
        proof.cover == NULL ? NULL : transfers_new(system, proof.cover);
    if (transfers == NULL) {
        return (Outcome){.reason = "incomplete: the graphs keep growing, so the system may not be "
                                   "depth-bounded"};
    }
    port->count(port, "graphs", proof.cover->len);
    port->count(port, "transfers", transfers->transfers->len);
    if (program->properties != PROPERTY_TERMINATION) {
        if (graph_target_is_possible(system, transfers)) {
            return (Outcome){.reason = "incomplete: the invariant covers the target"};
        }
    } else if (!rank(program, system, transfers, strategy->choices[AXIS_RANKING].value == 0,
                     &proof)) {
        return (Outcome){.reason = "incomplete: the counter system has no ranking function"};
    }
    return (Outcome){.verdict = VERDICT_TRUE,
                     .proof = port->wants_proof ? graph_proof_to_json(&proof) : NULL,
                     .invariants = port->wants_proof ? graph_proof_text(system, &proof) : NULL};
}

static Outcome search(const Program *program, const Strategy *strategy, Port *port) {
    g_autoptr(RewriteSystem) system = rewrite_system_of(program);
    g_assert(system != NULL);
    return strategy->choices[AXIS_SEEK].value == SEEK_RUN
               ? seek_run(program, system)
               : seek_proof(program, system, strategy, port);
}

static const char *check(const Program *program, const Strategy *strategy G_GNUC_UNUSED,
                         const json_t *proof) {
    g_autoptr(RewriteSystem) system = rewrite_system_of(program);
    return graph_proof_check(program, system, proof);
}

const Engine graphs_engine = {
    .name = "graphs",
    .help = "structural counter abstraction, for graph-rewriting systems (.dbp)",
    .is_for_rewriting = true,
    .axes = {&SEEK_AXIS, &WIDEN_AXIS, &RANKING_AXIS},
    .refusal = refusal,
    .propose = propose,
    .search = search,
    .check = check,
    .checking = "applies every rule to every stored graph, and confirms the ranking functions",
};
