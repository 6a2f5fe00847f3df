#include "portfolio/termination/campaign.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/termination/pursuit.h"
#include "portfolio/termination/rehearsal.h"
#include "portfolio/termination/subject.h"
#include "portfolio/termination/summary.h"

enum {
    REHEARSED_LINKS = 800, /* for each walk */
    LINKS_REHEARSED_FIRST = 10000,
};

typedef struct {
    bool is_supported; /* by invariants */
    bool is_thorough;  /* with equalities, and with summaries of what recursive calls return */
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
    const char *reason;
} Campaign;

/* The hints, with the locals of each thread that has them. */
static GPtrArray *hints_in(const Graph *graph, Hints *hints) {
    GPtrArray *functions = g_ptr_array_new();
    for (RoutineId routine = 0; routine < hints->program->routines->len; routine++) {
        g_autoptr(GPtrArray) visible = hints_for(hints, routine);
        for (guint i = 0; i < visible->len * graph->slot_count; i++) {
            Term function = terms_at(visible, i / graph->slot_count);
            Slot slot = graph->slots[i % graph->slot_count];
            RoutineId own =
                slot.origin == NO_ID ? 0 : program_step(graph->program, slot.origin)->started;
            if (term_is_visible_in(graph->program, own, function)) {
                terms_add(functions, program_instantiate(graph->program, function, slot.name));
            }
        }
    }
    return functions;
}

static bool prove(Campaign *campaign, Subject *subject, const Stage *stage, GPtrArray *suspects) {
    Argument *argument = subject->argument;
    uint64_t asked = argument->inquiry.question_count;
    if (stage->is_supported) {
        argument_support(argument);
    }
    if (stage->is_thorough) {
        argument_equate(argument);
    }
    g_autoptr(GPtrArray) hints = hints_in(argument->graph, campaign->plan->hints);
    RankingEffort effort = stage->effort;
    effort.hints = hints;
    bool is_proved = argument_prove(argument, &effort, suspects);
    for (guint i = 0; i < argument->uses->len; i++) {
        const RuleUse *use = &g_array_index(argument->uses, RuleUse, i);
        if (use->rule == RULE_DESCENT) {
            hints_offer(campaign->plan->hints, terms_at(use->terms, 0));
        }
    }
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
    if (campaign->flattened == NULL || stage->is_thorough != campaign->has_summaries) {
        subject_free(campaign->flattened);
        campaign->has_summaries = stage->is_thorough;
        GPtrArray *claims =
            stage->is_thorough ? summary_claims(recursion) : term_lists_new(recursion->calls->len);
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

static void note_nonlinear(Term term, void *is_found) {
    *(bool *)is_found |= term->kind == TERM_BIT_AND || term->kind == TERM_PRODUCT;
}

static void search_nonlinear(Term term, void *is_found) {
    term_walk(term, NULL, note_nonlinear, is_found);
}

static bool is_nonlinear(const Program *program) {
    bool is_found = false;
    for (StepId id = 0; id < program->steps->len && !is_found; id++) {
        step_visit_terms(program_step(program, id), search_nonlinear, &is_found);
    }
    return is_found;
}

static Schedule *find_lasso(Campaign *campaign, const Stage *stage, const GPtrArray *suspects) {
    Pursuit *pursuit = &campaign->pursuit;
    Schedule *lasso = pursuit_run(pursuit, suspects, stage->walks);
    return lasso != NULL
               ? lasso
               : rehearsal_run(pursuit->graph, pursuit->random, REHEARSED_LINKS * stage->walks);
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
    /* Where every question is slow, running the program comes first. */
    Schedule *early =
        stage == &STAGES[0] && campaign->plan->seeks_lassos && is_nonlinear(campaign->program)
            ? rehearsal_run(exact->argument->graph, campaign->pursuit.random, LINKS_REHEARSED_FIRST)
            : NULL;
    if (early != NULL) {
        return (Outcome){.verdict = VERDICT_FALSE, .counterexample = early};
    }
    /* With its stack, a program is of use only for lassos, or if it is finite. */
    g_autoptr(GPtrArray) suspects = tails_new();
    if (prove(campaign, exact, flattened != NULL ? &STAGES[0] : stage, suspects)) {
        return proved(campaign, exact);
    }
    Schedule *lasso = campaign->plan->seeks_lassos ? find_lasso(campaign, stage, suspects) : NULL;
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
    g_autoptr(GHashTable) tries = g_hash_table_new(NULL, NULL);
    Campaign campaign = {.program = program,
                         .plan = plan,
                         .port = port,
                         .recursion = recursion,
                         .pursuit = {.random = random, .tries = tries}};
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
