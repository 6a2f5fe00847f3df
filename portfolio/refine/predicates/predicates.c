#include "portfolio/refine/predicates/predicates.h"

#include "portfolio/refine/predicates/annotation.h"
#include "portfolio/refine/predicates/feasibility.h"

enum { CHECK_EFFORT_MS = 5000, EXPLAIN_EFFORT_MS = 200 };

typedef enum { SOURCE_STRONGEST, SOURCE_WEAKEST } SourceKind;

static const AxisValue source_values[] = {
    [SOURCE_STRONGEST] = {"strongest", NULL, "strongest postconditions, cut down by unsat cores"},
    [SOURCE_WEAKEST] = {"weakest", NULL, "weakest preconditions, cut down by unsat cores"},
};

const Axis predicates_axis = {"predicates", "where the proof's predicates come from", source_values,
                              G_N_ELEMENTS(source_values)};

struct PredicateSource {
    SourceKind kind;
    Prover prover;
};

PredicateSource *predicate_source_new(Choice choice, const ReductionView *reduction,
                                      uint64_t seed G_GNUC_UNUSED) {
    PredicateSource *source = g_new(PredicateSource, 1);
    *source = (PredicateSource){choice.value, {reduction->program, solver_new(CHECK_EFFORT_MS), 0}};
    return source;
}

void predicate_source_free(PredicateSource *source) {
    solver_free(source->prover.solver);
    g_free(source);
}

TraceStatus trace_check(PredicateSource *source, const Trace *trace, GArray *initial,
                        GArray *const *inputs) {
    g_autoptr(Path) path = path_new(trace->program, trace->length, trace->transitions);
    source->prover.program = trace->program;
    solver_set_effort(source->prover.solver, CHECK_EFFORT_MS);
    return path_check(&source->prover, path, initial, inputs);
}

void predicates_for_trace(PredicateSource *source, const Trace *trace, unsigned attempt,
                          GPtrArray *predicates) {
    g_autoptr(Path) path = path_new(trace->program, trace->length, trace->transitions);
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    source->prover.program = trace->program;
    solver_set_effort(source->prover.solver, EXPLAIN_EFFORT_MS);
    if (attempt >= 2 ||
        !prover_explain(&source->prover, path->effect.guards, term_false(), reasons)) {
        terms_add_all(reasons, path->effect.guards);
    }
    Obligation obligation = {path, nothing, reasons, term_false()};
    g_autoptr(GPtrArray) offers = (source->kind + attempt) % 2 == SOURCE_STRONGEST
                                      ? offer_strongest(trace->program, &obligation)
                                      : offers_new(trace->length);
    annotate(&source->prover, &obligation, offers, predicates);
}
