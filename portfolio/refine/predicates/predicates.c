#include "portfolio/refine/predicates/predicates.h"

#include "portfolio/refine/predicates/annotation.h"
#include "portfolio/refine/predicates/farkas.h"
#include "portfolio/refine/predicates/feasibility.h"
#include "portfolio/refine/predicates/loop_prover.h"

enum { CHECK_EFFORT_MS = 5000, EXPLAIN_EFFORT_MS = 200 };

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
    Prover prover;
    LoopProver *loops; /* NULL for a source that only interpolates */
};

PredicateSource *predicate_source_new(Choice choice, const ReductionView *reduction, Ledger *ledger,
                                      uint64_t seed) {
    PredicateSource *source = g_new(PredicateSource, 1);
    *source = (PredicateSource){.kind = choice.value,
                                .prover = {.program = reduction->program,
                                           .solver = solver_new(CHECK_EFFORT_MS),
                                           .any_index = reduction->any_index}};
    if (source->kind == SOURCE_GUESS || source->kind == SOURCE_HORN) {
        source->loops =
            loop_prover_new(&source->prover, reduction, ledger, source->kind == SOURCE_HORN, seed);
    }
    return source;
}

void predicate_source_free(PredicateSource *source) {
    g_clear_pointer(&source->loops, loop_prover_free);
    solver_free(source->prover.solver);
    g_free(source);
}

bool predicate_source_guesses(const PredicateSource *source) {
    return source->kind == SOURCE_GUESS;
}

void predicate_source_note(PredicateSource *source, const GPtrArray *predicates) {
    if (source->loops != NULL) {
        loop_prover_note(source->loops, predicates);
    }
}

TraceStatus trace_check(PredicateSource *source, const Trace *trace, GArray *initial,
                        GArray *const *inputs) {
    g_autoptr(Path) path = path_new(trace->program, trace->length, trace->transitions);
    source->prover.program = trace->program;
    solver_set_effort(source->prover.solver, CHECK_EFFORT_MS);
    solver_set_manner(source->prover.solver, SOLVER_REWRITING);
    return path_check(&source->prover, path, initial, inputs);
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
    bool is_proved = source->loops != NULL && attempt == 0 &&
                     loop_prover_refute(source->loops, trace, predicates);
    if (!is_proved) {
        interpolate(source, trace, attempt, predicates);
    }
    predicate_source_note(source, predicates);
    return is_proved;
}
