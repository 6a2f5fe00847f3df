#include "portfolio/termination/campaign.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/termination/pursuit.h"
#include "portfolio/termination/subject.h"
#include "portfolio/termination/summary.h"

enum { MAX_HINTS = 32 };

typedef struct {
    bool is_supported;  /* by invariants */
    bool has_summaries; /* of recursive calls; else they may return anything */
    RankingEffort effort;
    unsigned walks;
} Stage;

static const Stage STAGES[] = {
    {false, false, {.phases = 0, .splits = 0, .questions = 500}, 1},
    {true, false, {.phases = 2, .splits = 0, .questions = 4000}, 3},
    {true, true, {.phases = 4, .splits = 1, .questions = 6000}, 8},
    {true, true, {.phases = 3, .splits = 2, .questions = 20000}, 40},
    {true, true, {.phases = 2, .splits = 4, .questions = 100000}, 400},
};

typedef struct {
    const Program *program;
    const Plan *plan;
    Port *port;
    Recursion *recursion;
    Subject *exact, *flattened; /* either may be NULL */
    bool has_summaries;
    Pursuit pursuit;
    GPtrArray *hints;
    const char *reason;
} Campaign;

/* A ranking function f travels as a triple without a step, whose formulas are f >= 0. */
static void send_functions(Campaign *campaign, const GArray *uses) {
    for (guint i = 0; i < MIN(uses->len, MAX_HINTS); i++) {
        const RuleUse *use = &g_array_index(uses, RuleUse, i);
        Term function = terms_at(use->terms, 0);
        if (use->rule == RULE_DESCENT && !terms_have(campaign->hints, function) &&
            campaign->hints->len < MAX_HINTS) {
            Term is_positive = term_at_most(term_integer(0), function);
            terms_append(campaign->hints, function);
            campaign->port->send(campaign->port,
                                 &(Triple){is_positive, THREAD_MAIN, NO_ID, is_positive});
            campaign->port->count(campaign->port, "triples_sent", 1);
        }
    }
}

static void receive_functions(Campaign *campaign) {
    g_autoptr(GArray) triples = g_array_new(false, false, sizeof(Triple));
    campaign->port->receive(campaign->port, triples);
    for (guint i = 0; i < triples->len && campaign->hints->len < MAX_HINTS; i++) {
        Term bound = g_array_index(triples, Triple, i).before;
        Term function =
            bound->kind == TERM_AT_MOST_ZERO ? term_scale(-1, bound->arguments[0]) : NULL;
        if (function != NULL && !term_has_input(function) &&
            !terms_have(campaign->hints, function)) {
            terms_append(campaign->hints, function);
            campaign->port->count(campaign->port, "triples_adopted", 1);
        }
    }
}

static bool prove(Campaign *campaign, Subject *subject, const Stage *stage, GPtrArray *suspects) {
    Argument *argument = subject->argument;
    uint64_t asked = argument->inquiry.question_count;
    if (stage->is_supported) {
        argument_support(argument);
    }
    receive_functions(campaign);
    RankingEffort effort = stage->effort;
    effort.hints = campaign->hints;
    bool is_proved = argument_prove(argument, &effort, suspects);
    send_functions(campaign, argument->uses);
    if (!g_log_writer_default_would_drop(G_LOG_LEVEL_DEBUG, "termination")) {
        g_autoptr(GString) text = g_string_new(NULL);
        argument_dump(argument, text);
        g_log("termination", G_LOG_LEVEL_DEBUG, "\n%s", text->str);
    }
    campaign->port->count(campaign->port, "questions", argument->inquiry.question_count - asked);
    return is_proved;
}

static Outcome proved(const Campaign *campaign, const Subject *subject) {
    GString *text = g_string_new(NULL);
    argument_print(subject->argument, text);
    return (Outcome){.verdict = VERDICT_TRUE,
                     .proof = campaign->port->wants_proof ? subject_to_json(subject) : NULL,
                     .invariants = g_string_free(text, false)};
}

static Subject *flattened_subject(Campaign *campaign, const Stage *stage) {
    const Recursion *recursion = campaign->recursion;
    if (campaign->flattened == NULL || stage->has_summaries != campaign->has_summaries) {
        subject_free(campaign->flattened);
        campaign->has_summaries = stage->has_summaries;
        GPtrArray *claims = stage->has_summaries ? summary_claims(recursion)
                                                 : term_lists_new(recursion->calls->len);
        campaign->flattened = subject_new(campaign->program, recursion, claims,
                                          campaign->plan->level, &campaign->reason);
    }
    return campaign->flattened;
}

static Subject *exact_subject(Campaign *campaign) {
    if (campaign->exact == NULL) {
        campaign->exact =
            subject_new(campaign->program, NULL, NULL, campaign->plan->level, &campaign->reason);
    }
    if (campaign->exact != NULL && campaign->pursuit.graph == NULL) {
        const Graph *graph = campaign->pursuit.graph = campaign->exact->argument->graph;
        campaign->port->count(campaign->port, "states", graph->system.node_count);
    }
    return campaign->exact;
}

static Outcome run_stage(Campaign *campaign, const Stage *stage) {
    Subject *flattened = campaign->recursion != NULL ? flattened_subject(campaign, stage) : NULL;
    if (flattened != NULL && prove(campaign, flattened, stage, NULL)) {
        return proved(campaign, flattened);
    }
    Subject *exact = exact_subject(campaign);
    if (exact == NULL) {
        return (Outcome){.verdict = VERDICT_UNKNOWN};
    }
    /* With its stack, a program is of use only for lassos, or if it is finite. */
    g_autoptr(GPtrArray) suspects = tails_new();
    if (prove(campaign, exact, flattened != NULL ? &STAGES[0] : stage, suspects)) {
        return proved(campaign, exact);
    }
    Schedule *lasso = campaign->plan->seeks_lassos
                          ? pursuit_run(&campaign->pursuit, suspects, stage->walks)
                          : NULL;
    return (Outcome){.verdict = lasso != NULL ? VERDICT_FALSE : VERDICT_UNKNOWN,
                     .counterexample = lasso};
}

static const char *reason_for_unknown(const Campaign *campaign) {
    const char *doubt =
        campaign->exact == NULL ? campaign->reason : argument_doubt(campaign->exact->argument);
    return doubt != NULL ? doubt : "found neither a ranking function nor a lasso";
}

Outcome campaign_run(const Program *program, const Plan *plan, Port *port) {
    g_autoptr(Recursion) recursion = recursion_new(program);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)plan->seed);
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    g_autoptr(GHashTable) tries = g_hash_table_new(NULL, NULL);
    Campaign campaign = {.program = program,
                         .plan = plan,
                         .port = port,
                         .recursion = recursion,
                         .pursuit = {.random = random, .tries = tries},
                         .hints = hints};
    Outcome outcome = {.verdict = VERDICT_UNKNOWN};
    for (unsigned i = 0; outcome.verdict == VERDICT_UNKNOWN && (i == 0 || campaign.exact != NULL) &&
                         i < MIN(plan->stage_count, G_N_ELEMENTS(STAGES));
         i++) {
        port->count(port, "stages", 1);
        outcome = run_stage(&campaign, &STAGES[i]);
    }
    if (outcome.verdict == VERDICT_UNKNOWN) {
        outcome.reason = reason_for_unknown(&campaign);
    }
    subject_free(campaign.exact);
    subject_free(campaign.flattened);
    return outcome;
}
