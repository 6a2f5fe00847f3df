#include "portfolio/refine/predicates/predicates.h"

#include "portfolio/invariants/invariants.h"
#include "portfolio/invariants/spacer.h"
#include "portfolio/refine/predicates/annotation.h"
#include "portfolio/refine/predicates/control_graph.h"
#include "portfolio/refine/predicates/farkas.h"
#include "portfolio/refine/predicates/feasibility.h"
#include "portfolio/refine/predicates/justification.h"

enum {
    CHECK_EFFORT_MS = 5000,
    EXPLAIN_EFFORT_MS = 200,
    SPACER_EFFORT_MS = 500,
    /* How many questions to the solver may go into guesses that fail. */
    FIRST_ALLOWANCE = 1500,
    ALLOWANCE_PER_TRACE = 20,
};

typedef enum {
    SOURCE_GUESS,
    SOURCE_HORN,
    SOURCE_FARKAS,
    SOURCE_STRONGEST,
    SOURCE_WEAKEST
} SourceKind;

static const AxisValue source_values[] = {
    [SOURCE_GUESS] = {"guess", NULL, "loop invariants guessed from runs, and kept if inductive"},
    [SOURCE_HORN] = {"horn", NULL, "loop invariants from Z3's Horn solver"},
    [SOURCE_FARKAS] = {"farkas", NULL, "weighted sums of the trace's linear conditions"},
    [SOURCE_STRONGEST] = {"strongest", NULL, "strongest postconditions, cut down by unsat cores"},
    [SOURCE_WEAKEST] = {"weakest", NULL, "weakest preconditions, cut down by unsat cores"},
};

const Axis predicates_axis = {"predicates", "where the proof's predicates come from", source_values,
                              G_N_ELEMENTS(source_values)};

struct PredicateSource {
    SourceKind kind;
    ReductionView reduction;
    Prover prover;
    GRand *random;
    GHashTable *given;  /* the predicates handed out so far */
    GHashTable *failed; /* the signatures of path programs that could not be proved */
    int64_t allowance;
    bool has_tried_whole;
};

PredicateSource *predicate_source_new(Choice choice, const ReductionView *reduction,
                                      uint64_t seed) {
    PredicateSource *source = g_new(PredicateSource, 1);
    *source = (PredicateSource){
        .kind = choice.value,
        .reduction = *reduction,
        .prover = {reduction->program, solver_new(CHECK_EFFORT_MS), 0, reduction->any_index},
        .random = g_rand_new_with_seed((guint32)seed),
        .given = g_hash_table_new(NULL, NULL),
        .failed = g_hash_table_new(NULL, NULL),
        .allowance = FIRST_ALLOWANCE};
    return source;
}

void predicate_source_free(PredicateSource *source) {
    solver_free(source->prover.solver);
    g_rand_free(source->random);
    g_hash_table_unref(source->given);
    g_hash_table_unref(source->failed);
    g_free(source);
}

TraceStatus trace_check(PredicateSource *source, const Trace *trace, GArray *initial,
                        GArray *const *inputs) {
    g_autoptr(Path) path = path_new(trace->program, trace->length, trace->transitions);
    source->prover.program = trace->program;
    solver_set_effort(source->prover.solver, CHECK_EFFORT_MS);
    solver_set_manner(source->prover.solver, SOLVER_REWRITING);
    return path_check(&source->prover, path, initial, inputs);
}

static bool guess_proof(PredicateSource *source, const PathProgram *program,
                        GPtrArray *predicates) {
    InvariantStatus status = INVARIANTS_TOO_WEAK;
    for (GuessLevel level = 0; level < GUESS_LEVEL_COUNT && status == INVARIANTS_TOO_WEAK;
         level++) {
        g_autoptr(GPtrArray) invariants = term_lists_new(program->flow.node_count);
        status =
            invariants_guess(&source->prover, &program->flow, level, source->random, invariants);
        if (status == INVARIANTS_FOUND) {
            return justify(&source->prover, program, invariants, source->given, predicates);
        }
    }
    return false;
}

static bool solve_for_proof(PredicateSource *source, const PathProgram *program,
                            GPtrArray *predicates) {
    g_autoptr(GPtrArray) invariants = term_lists_new(program->flow.node_count);
    return invariants_by_spacer(&program->flow, SPACER_EFFORT_MS, invariants) == INVARIANTS_FOUND &&
           justify(&source->prover, program, invariants, source->given, predicates);
}

static bool prove_graph(PredicateSource *source, GPtrArray *graph, GPtrArray *predicates) {
    g_autoptr(PathProgram) program = path_program_new(source->prover.program, graph);
    if (program == NULL || g_hash_table_contains(source->failed, (gpointer)program->signature)) {
        return false;
    }
    uint64_t questions_before = source->prover.question_count;
    if ((source->kind == SOURCE_HORN ? solve_for_proof : guess_proof)(source, program,
                                                                      predicates)) {
        return true;
    }
    g_hash_table_add(source->failed, (gpointer)program->signature);
    source->allowance -= (int64_t)(source->prover.question_count - questions_before);
    return false;
}

/* The more that one proof covers, the more general its predicates are. */
static bool prove_loops(PredicateSource *source, const Trace *trace, GPtrArray *predicates) {
    if (!source->has_tried_whole) {
        source->has_tried_whole = true;
        if (prove_graph(source, control_graph_of_reduction(&source->reduction), predicates)) {
            return true;
        }
    }
    return source->allowance > 0 &&
           (prove_graph(source, control_graph_new(trace, &source->reduction), predicates) ||
            prove_graph(source, control_graph_new(trace, NULL), predicates));
}

static void interpolate(PredicateSource *source, const Trace *trace, unsigned attempt,
                        GPtrArray *predicates) {
    g_autoptr(Path) path = path_new(trace->program, trace->length, trace->transitions);
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    if (attempt >= 3 ||
        !prover_explain(&source->prover, path->effect.guards, term_false(), reasons)) {
        terms_add_all(reasons, path->effect.guards);
    }
    if (source->kind == SOURCE_FARKAS && attempt == 0 &&
        farkas_interpolate(&source->prover, path, reasons, predicates)) {
        return;
    }
    Obligation obligation = {path, nothing, reasons, term_false()};
    bool is_backward = (source->kind == SOURCE_WEAKEST) != (attempt % 2 == 1);
    g_autoptr(GPtrArray) offers =
        is_backward ? term_lists_new(trace->length) : offer_strongest(&source->prover, &obligation);
    annotate(&source->prover, &obligation, offers, predicates);
}

void predicates_for_trace(PredicateSource *source, const Trace *trace, unsigned attempt,
                          GPtrArray *predicates) {
    source->prover.program = trace->program;
    source->allowance += ALLOWANCE_PER_TRACE;
    solver_set_effort(source->prover.solver, EXPLAIN_EFFORT_MS);
    solver_set_manner(source->prover.solver, SOLVER_LINEAR);
    bool is_proved =
        source->kind <= SOURCE_HORN && attempt == 0 && prove_loops(source, trace, predicates);
    if (!is_proved) {
        interpolate(source, trace, attempt, predicates);
    }
    for (guint i = 0; i < predicates->len; i++) {
        g_hash_table_add(source->given, predicates->pdata[i]);
    }
}
