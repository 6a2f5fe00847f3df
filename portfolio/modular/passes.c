#include "portfolio/modular/passes.h"

#include <inttypes.h>

enum { MILLION = 1000 * 1000 };

static const struct {
    SettleEffort from; /* the least effort that includes this pass */
    Effort effort;
} passes[] = {
    {SETTLE_QUICK, {1, 1, 1, 1, .work_limit = 2 * MILLION}},
    {SETTLE_CAREFUL, {2, 1, 1, 4, .relates_threads = true, .work_limit = 4 * MILLION}},
    {SETTLE_CAREFUL,
     {2, 1, 1, 4, .relates_threads = true, .counts = true, .measures_drift = true,
      .work_limit = 4 * MILLION}},
    {SETTLE_CAREFUL,
     {2, 1, 1, 4, .relates_threads = true, .counts = true, .work_limit = 4 * MILLION}},
    {SETTLE_THOROUGH,
     {8, 3, 6, 8, .relates_threads = true, .counts = true, .work_limit = 20 * MILLION}},
};

const Step *findings_open_probe(const Findings *findings, const Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if ((step->kind == STEP_FAIL || step->kind == STEP_ACCESS) && !findings->settled[id]) {
            return step;
        }
    }
    return NULL;
}

static void run_pass(const Program *program, const Effort *effort, Findings *findings) {
    g_autoptr(Analysis) analysis =
        analysis_new(program, effort, findings->settled, &findings->hints);
    uint64_t work_before = facts_work;
    if (!analysis_run(analysis)) {
        g_debug("a pass gave up in round %" PRIu64, analysis->round);
        return;
    }
    probes_settle(analysis, findings->settled);
    g_debug("a pass took %" PRIu64 " rounds and %" PRIu64 " work", analysis->round,
            facts_work - work_before);
    findings->may_deadlock =
        findings->may_deadlock && deadlock_is_possible(analysis, findings->settled);
    if (effort->relates_threads) {
        drift_conclude(analysis, findings->hints.lemmas);
        conjectures_propose(analysis, findings->settled, findings->hints.conjectures);
    }
    g_clear_pointer(&findings->last, analysis_free);
    findings->last = g_steal_pointer(&analysis);
}

Findings passes_run(const Program *program, SettleEffort effort) {
    Findings findings = {.settled = g_new0(bool, program->steps->len + 1),
                         .hints = {g_ptr_array_new(), g_ptr_array_new()},
                         .may_deadlock = (program->properties & PROPERTY_NO_DEADLOCK) != 0};
    for (size_t i = 0; i < G_N_ELEMENTS(passes) && passes[i].from <= effort; i++) {
        if (!findings.may_deadlock && findings_open_probe(&findings, program) == NULL) {
            break;
        }
        run_pass(program, &passes[i].effort, &findings);
    }
    return findings;
}

void findings_clear(Findings *findings) {
    g_clear_pointer(&findings->settled, g_free);
    g_ptr_array_unref(findings->hints.lemmas);
    g_ptr_array_unref(findings->hints.conjectures);
    g_clear_pointer(&findings->last, analysis_free);
}

bool *modular_settle(const Program *program, SettleEffort effort) {
    g_auto(Findings) findings = passes_run(program, effort);
    return g_steal_pointer(&findings.settled);
}
