#include "portfolio/bisim/bisim.h"

#include "portfolio/bisim/runs.h"
#include "portfolio/bisim/safety.h"
#include "portfolio/invariants/prover.h"
#include "portfolio/termination/product.h"
#include "shared/run/replay.h"
#include "shared/system/json.h"

enum {
    QUESTION_EFFORT_MS = 1000,
    HOPEFUL_MS = 400, /* a quotient that takes longer is likely to be infinite */
    CLASSES_AT_A_TIME = 32,
    MAX_CLASSES = 200000,
};

static const AxisValue K_VALUES[] = {
    {"0", NULL, "states are alike if every later test is"},
    {"1", NULL, "a test counts only where the guard before it holds"},
    {"2", NULL, "only where the two guards before it hold"},
};
static const Axis K_AXIS = {"k", "which bisimulation merges states", K_VALUES,
                            G_N_ELEMENTS(K_VALUES)};

/* The stages from a program to its quotient. Those after one that fails are NULL. */
typedef struct {
    Program *restated; /* NULL for a property of infinite runs */
    Graph *graph;
    Diagram *diagram;
    Templates *templates;
    Quotient *quotient;
    const char *reason; /* why there is no quotient */
} Stages;

static void stages_clear(Stages *stages) {
    g_clear_pointer(&stages->quotient, quotient_free);
    g_clear_pointer(&stages->templates, templates_free);
    g_clear_pointer(&stages->diagram, diagram_free);
    g_clear_pointer(&stages->graph, fair_graph_free);
    g_clear_pointer(&stages->restated, program_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stages, stages_clear)

static Stages stages_new(const Program *program, const Strategy *strategy, Solver *solver,
                         const GArray *plan) {
    Stages stages = {0};
    if (!(program->properties & PROPERTIES_LIVENESS)) {
        program = stages.restated = failures_as_doubts(program, &stages.reason);
    }
    if (program != NULL) {
        stages.graph = product_build(program, TRACK_FEW, &stages.reason);
    }
    if (stages.graph != NULL) {
        stages.diagram = diagram_new(program, stages.graph->system.links, solver, &stages.reason);
    }
    if (stages.diagram != NULL) {
        stages.templates = templates_new(stages.diagram, stages.graph->system.node_count,
                                         strategy->choices[0].value);
        stages.reason = "incomplete: too many predicate templates";
    }
    if (stages.templates != NULL) {
        stages.quotient = quotient_new(stages.diagram, stages.templates, solver, plan);
    }
    return stages;
}

static void propose(const Program *program, GPtrArray *specs) {
    if (program == NULL || program_suits_diagram(program)) {
        g_ptr_array_add(specs, g_strdup("k=0"));
        g_ptr_array_add(specs, g_strdup("k=1"));
    }
}

static Outcome judge_doubt(const Program *program, const Stages *stages, Solver *solver) {
    g_autoptr(Schedule) run = stages->restated == NULL
                                  ? NULL
                                  : run_to_last_class(stages->graph, stages->quotient, solver);
    if (run != NULL && replay(program, run, NULL, NULL).status == REPLAY_VIOLATION) {
        return (Outcome){VERDICT_FALSE, .counterexample = g_steal_pointer(&run)};
    }
    return (Outcome){.reason = "incomplete: the quotient has a bad state that no run confirms"};
}

/* For safety, or if there is no fair cycle, the list is empty. */
static GArray *bad_cycles(const Stages *stages) {
    return stages->restated != NULL ? g_array_new(false, false, sizeof(Link))
                                    : fair_edges(stages->graph, stages->quotient);
}

static json_t *targets_to_json(const GArray *edges) {
    json_t *targets = json_array();
    for (guint i = 0; i < edges->len; i++) {
        json_array_append_new(targets, json_integer(links_at(edges, i)->to));
    }
    return targets;
}

static GArray *targets_from_json(const json_t *json) {
    GArray *targets = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *item = json_array_get(json, i);
        json_int_t number = json_is_integer(item) ? json_integer_value(item) : -1;
        uint32_t target = number < 0 || number > MAX_CLASSES ? NO_ID : (uint32_t)number;
        g_array_append_val(targets, target);
    }
    return targets;
}

static Outcome judge_whole(const Stages *stages, Solver *solver, const Port *port) {
    g_autoptr(GArray) cycles = bad_cycles(stages);
    if (cycles->len > 0) {
        Schedule *lasso = lasso_through(stages->graph, stages->quotient, cycles, solver);
        return lasso != NULL
                   ? (Outcome){VERDICT_FALSE, .counterexample = lasso}
                   : (Outcome){
                         .reason =
                             "incomplete: the quotient has a fair cycle that no lasso confirms"};
    }
    uint32_t size = quotient_size(stages->quotient);
    Outcome outcome = {.verdict = VERDICT_TRUE};
    if (port->wants_proof) {
        outcome.proof =
            json_pack("{so}", "targets", targets_to_json(quotient_edges(stages->quotient)));
        outcome.invariants = g_strdup_printf("the quotient has %u classes\n", size);
    }
    return outcome;
}

static QuotientStatus grow_fully(Quotient *quotient, Port *port) {
    double hopeful_until = work_ms() + HOPEFUL_MS;
    bool has_yielded = false;
    QuotientStatus status = QUOTIENT_UNFINISHED;
    while (status == QUOTIENT_UNFINISHED && quotient_size(quotient) <= MAX_CLASSES) {
        if (!has_yielded && work_ms() > hopeful_until) {
            port->yield(port);
            has_yielded = true;
        }
        status = quotient_grow(quotient, NODE_DOUBT,
                               MIN(quotient_size(quotient) + CLASSES_AT_A_TIME, MAX_CLASSES));
    }
    return status;
}

static Outcome search(const Program *program, const Strategy *strategy, Port *port) {
    g_autoptr(Solver) solver = solver_new(QUESTION_EFFORT_MS);
    g_auto(Stages) stages = stages_new(program, strategy, solver, NULL);
    if (stages.quotient == NULL) {
        return (Outcome){.reason = stages.reason};
    }
    port->count(port, "templates", stages.templates->count);
    QuotientStatus status = grow_fully(stages.quotient, port);
    port->count(port, "classes", quotient_size(stages.quotient));
    if (status == QUOTIENT_UNFINISHED) {
        return (Outcome){.reason = "incomplete: the quotient is too large, or infinite"};
    }
    return status == QUOTIENT_COMPLETE ? judge_whole(&stages, solver, port)
                                       : judge_doubt(program, &stages, solver);
}

/* The proof says to which class each edge leads, and Z3 alone confirms that it may. */
static const char *check(const Program *program, const Strategy *strategy, const json_t *proof) {
    const json_t *targets = json_object_get(proof, "targets");
    if (!json_is_array(targets)) {
        return "it is no proof of engine=bisim";
    }
    g_autoptr(GArray) plan = targets_from_json(targets);
    g_autoptr(Solver) solver = solver_new(QUESTION_EFFORT_MS);
    solver_ask_only_z3(solver);
    g_auto(Stages) stages = stages_new(program, strategy, solver, plan);
    if (stages.quotient == NULL) {
        return stages.reason;
    }
    QuotientStatus status = quotient_grow(stages.quotient, NODE_DOUBT, MAX_CLASSES);
    if (status == QUOTIENT_GOAL_REACHED) {
        return "the quotient has a bad state";
    }
    if (status == QUOTIENT_UNFINISHED || quotient_edges(stages.quotient)->len != plan->len) {
        return "an edge is missing, is needless, or leads to a class that does not fit it";
    }
    g_autoptr(GArray) cycles = bad_cycles(&stages);
    return cycles->len > 0 ? "the quotient has a fair cycle" : NULL;
}

const Engine bisim_engine = {
    .name = "bisim",
    .help = "a finite quotient of a system whose unbounded counters change by commuting functions",
    .is_for_both = true,
    .axes = {&K_AXIS},
    .propose = propose,
    .search = search,
    .check = check,
    .checking = "confirms each edge of the quotient by Z3, and trusts engine=modular for races "
                "and deadlock",
};
