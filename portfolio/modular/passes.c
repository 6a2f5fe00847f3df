#include "portfolio/modular/passes.h"

#include <inttypes.h>

#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/report.h"

/* The work that a careful pass may do; a thorough one may do THOROUGH_FACTOR times as much. */
enum { BASE_WORK = 600000, WORK_PER_STEP = 4000, THOROUGH_FACTOR = 16 };

typedef enum {
    ALWAYS,
    IF_A_FAILURE_IS_OPEN,
    IF_HINTS_ARE_NEW,
    IF_AN_OVERFLOW_IS_OPEN,
} Occasion;

static const struct {
    SettleEffort from; /* the least effort that includes this pass */
    Occasion occasion;
    Effort effort;
} passes[] = {
    {SETTLE_QUICK, ALWAYS, {1, 1, 1, 1, DETAIL_LOCKS, false}},
    {SETTLE_CAREFUL, ALWAYS, {2, 1, 1, 4, DETAIL_INVARIANTS, false}},
    {SETTLE_CAREFUL, ALWAYS, {2, 1, 1, 4, DETAIL_COUNTERS, false}},
    {SETTLE_CAREFUL, IF_A_FAILURE_IS_OPEN, {3, 1, 1, 4, DETAIL_DRIFT, false}},
    {SETTLE_CAREFUL, IF_HINTS_ARE_NEW, {3, 1, 1, 4, DETAIL_COUNTERS, false}},
    {SETTLE_CAREFUL, IF_AN_OVERFLOW_IS_OPEN, {3, 1, 1, 4, DETAIL_COUNTERS, true}},
    {SETTLE_THOROUGH, ALWAYS, {2, 1, 1, 4, DETAIL_CENSUS, false}},
    {SETTLE_THOROUGH, ALWAYS, {4, 2, 3, 6, DETAIL_INVARIANTS, false}},
    {SETTLE_THOROUGH, ALWAYS, {8, 3, 6, 8, DETAIL_COUNTERS, false}},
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

static guint hint_count(const Findings *findings) {
    return findings->hints.lemmas->len + findings->hints.conjectures->len +
           findings->hints.totals->len;
}

/* False if it ran out of work. */
static bool run_pass(const Program *program, const Effort *effort, uint64_t work,
                     Findings *findings) {
    g_autoptr(Analysis) analysis =
        analysis_new(program, effort, findings->settled, &findings->hints);
    if (analysis->is_idle) {
        return true;
    }
    uint64_t work_before = facts_work;
    bool has_finished = analysis_run(analysis, work);
    g_debug("pass of detail %d: %" PRIu64 " rounds, %" PRIu64 " work of %" PRIu64, effort->detail,
            analysis->round, facts_work - work_before, work);
    if (!has_finished) {
        return false;
    }
    if (!g_log_writer_default_would_drop(G_LOG_LEVEL_DEBUG, NULL)) {
        g_autofree char *states = report_invariants(analysis, true);
        g_debug("%s", states);
    }
    probes_settle(analysis, findings->settled);
    findings->may_deadlock =
        findings->may_deadlock && deadlock_is_possible(analysis, findings->settled);
    guint known = hint_count(findings);
    if (effort->detail >= DETAIL_INVARIANTS) {
        drift_conclude(analysis, findings->hints.lemmas);
        totals_conclude(analysis, findings->hints.totals);
        conjectures_propose(analysis, findings->settled, findings->hints.conjectures);
    }
    findings->has_new_hints = hint_count(findings) > known;
    g_clear_pointer(&findings->last, analysis_free);
    findings->last = g_steal_pointer(&analysis);
    return true;
}

static bool is_due(Occasion occasion, const Findings *findings, const Program *program) {
    const Step *open = findings_open_probe(findings, program);
    switch (occasion) {
    case IF_A_FAILURE_IS_OPEN: return open != NULL && open->kind == STEP_FAIL;
    case IF_HINTS_ARE_NEW: return open != NULL && findings->has_new_hints;
    case IF_AN_OVERFLOW_IS_OPEN: return open != NULL && open->violated == PROPERTY_NO_OVERFLOW;
    case ALWAYS: break;
    }
    return open != NULL || findings->may_deadlock;
}

Findings passes_run(const Program *program, SettleEffort effort) {
    Findings findings = {.settled = g_new0(bool, program->steps->len + 1),
                         .hints = {g_ptr_array_new(), g_ptr_array_new(), totals_new()},
                         .may_deadlock = (program->properties & PROPERTY_NO_DEADLOCK) != 0};
    uint64_t work = BASE_WORK + ((uint64_t)WORK_PER_STEP * program->steps->len);
    work *= effort == SETTLE_THOROUGH ? THOROUGH_FACTOR : 1;
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < G_N_ELEMENTS(passes) && passes[i].from <= effort; i++) {
        if (is_due(passes[i].occasion, &findings, program)) {
            forms_keep_huge_bounds = passes[i].effort.keeps_huge_bounds;
            goes_on = run_pass(program, &passes[i].effort, work, &findings);
            forms_keep_huge_bounds = false;
        }
    }
    return findings;
}

void findings_clear(Findings *findings) {
    g_clear_pointer(&findings->settled, g_free);
    g_array_unref(findings->hints.totals);
    g_ptr_array_unref(findings->hints.lemmas);
    g_ptr_array_unref(findings->hints.conjectures);
    g_clear_pointer(&findings->last, analysis_free);
}

unsigned modular_settle(Program *program, SettleEffort effort) {
    g_auto(Findings) findings = passes_run(program, effort);
    unsigned count = 0;
    for (StepId id = 0; id < program->steps->len; id++) {
        if (findings.settled[id]) {
            program_step(program, id)->guard = term_false();
            count++;
        }
    }
    program_seal(program);
    return count;
}

bool modular_may_deadlock(const Program *program) {
    if (!(program->properties & PROPERTY_NO_DEADLOCK)) {
        return false;
    }
    g_auto(Findings) findings = passes_run(program, SETTLE_CAREFUL);
    return findings.may_deadlock;
}
