#include "portfolio/refine/predicates/predicates.h"

#include "portfolio/invariants/invariants.h"
#include "portfolio/invariants/spacer.h"
#include "portfolio/refine/predicates/annotation.h"
#include "portfolio/refine/predicates/control_graph.h"
#include "portfolio/refine/predicates/farkas.h"
#include "portfolio/refine/predicates/feasibility.h"
#include "portfolio/refine/predicates/justification.h"
#include "portfolio/refine/predicates/tour.h"

enum {
    CHECK_EFFORT_MS = 5000,
    EXPLAIN_EFFORT_MS = 200,
    SPACER_EFFORT_MS = 500,
    WASTE_DIVISOR = 4,
    /* One guess may take this long, or else this share of the time so far. */
    FIRST_PATIENCE_MS = 60,
};
static const double PATIENCE_SHARE = 0.5;

/* Dear levels start in debt, so that they wait until the cheap ones have had their chance. */
static const double head_starts_ms[GUESS_LEVEL_COUNT] = {[GUESS_PLAIN] = 100,
                                                         [GUESS_NONLINEAR] = 15,
                                                         [GUESS_CONDITIONAL] = 10,
                                                         [GUESS_UNIVERSAL] = -1,
                                                         [GUESS_RELATIONAL] = -12};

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
    GHashTable *failed; /* by the signature of a path program: a bit for each level that failed */
    double start_ms;
    double wasted_ms[GUESS_LEVEL_COUNT];
    bool has_toured;
    Tour *tour; /* may be NULL even then */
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
        .start_ms = processor_ms()};
    return source;
}

void predicate_source_free(PredicateSource *source) {
    solver_free(source->prover.solver);
    g_rand_free(source->random);
    g_hash_table_unref(source->given);
    g_hash_table_unref(source->failed);
    g_clear_pointer(&source->tour, tour_free);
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

static InvariantStatus find_proof(PredicateSource *source, const PathProgram *program,
                                  GuessLevel level, GPtrArray *predicates) {
    g_autoptr(GPtrArray) invariants = term_lists_new(program->flow.node_count);
    InvariantStatus status =
        source->kind == SOURCE_HORN
            ? invariants_by_spacer(&program->flow, SPACER_EFFORT_MS, invariants)
            : invariants_guess(&source->prover, &program->flow, level, source->random, invariants);
    bool is_in_vain = status == INVARIANTS_FOUND &&
                      !justify(&source->prover, program, invariants, source->given, predicates);
    return is_in_vain ? INVARIANTS_TOO_WEAK : status;
}

/* A level may waste its head start, and then a share of the time that was not wasted. */
static bool can_afford(const PredicateSource *source, GuessLevel level) {
    double useful_ms = processor_ms() - source->start_ms;
    for (GuessLevel other = 0; other < GUESS_LEVEL_COUNT; other++) {
        useful_ms -= source->wasted_ms[other];
    }
    return source->wasted_ms[level] <= head_starts_ms[level] + useful_ms / WASTE_DIVISOR;
}

/* Tries the levels that it can afford, and that have not failed on this program before. */
static bool prove_program(PredicateSource *source, const PathProgram *program,
                          GPtrArray *predicates) {
    gpointer key = (gpointer)program->signature;
    guint failed = GPOINTER_TO_UINT(g_hash_table_lookup(source->failed, key));
    GuessLevel level_count = source->kind == SOURCE_HORN ? 1 : GUESS_LEVEL_COUNT;
    for (GuessLevel level = 0; level < level_count; level++) {
        if (!(failed & 1U << level) && can_afford(source, level)) {
            double start_ms = processor_ms();
            source->prover.deadline_ms =
                start_ms + MAX(FIRST_PATIENCE_MS, (start_ms - source->start_ms) * PATIENCE_SHARE);
            InvariantStatus status = find_proof(source, program, level, predicates);
            if (status == INVARIANTS_FOUND) {
                return true;
            }
            source->wasted_ms[level] += processor_ms() - start_ms;
            if (!prover_is_late(&source->prover)) {
                failed |= status == INVARIANTS_NONE ? G_MAXUINT : 1U << level;
            }
            g_hash_table_insert(source->failed, key, GUINT_TO_POINTER(failed));
        }
    }
    return false;
}

/* Takes over the graph. */
static bool prove_graph(PredicateSource *source, GPtrArray *graph, GPtrArray *predicates) {
    g_autoptr(PathProgram) program = path_program_new(source->prover.program, graph);
    return program != NULL && prove_program(source, program, predicates);
}

/* The more that one proof covers, the more general its predicates are. */
static bool prove_loops(PredicateSource *source, const Trace *trace, GPtrArray *predicates) {
    if (!source->has_toured) {
        source->has_toured = true;
        source->tour = tour_new(&source->reduction, source->random);
    }
    return can_afford(source, GUESS_PLAIN) &&
           ((source->tour != NULL &&
             prove_graph(source, tour_graph(source->tour, &source->prover, trace), predicates)) ||
            prove_graph(source, control_graph_new(trace, &source->reduction), predicates) ||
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

bool predicates_for_trace(PredicateSource *source, const Trace *trace, unsigned attempt,
                          GPtrArray *predicates) {
    source->prover.program = trace->program;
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
    return is_proved;
}
