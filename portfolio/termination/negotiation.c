/* One thread against its environment, after Cook, Podelski and Rybalchenko.
 *
 * A cycle in which the thread seems to run for ever is ranked in isolation, and the others are
 * asked not to raise its ranking function. A run in which one of them does so weakens that clause.
 * TRUE needs both halves: the thread ends under the agreement, and every run keeps the agreement.
 */
#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/guess.h"
#include "portfolio/termination/environment.h"
#include "portfolio/termination/method.h"
#include "portfolio/termination/safety.h"
#include "portfolio/termination/subject.h"

enum { MAX_CLAUSES = 24 };

static const RankingEffort EFFORT = {.phases = 2, .questions = 2000};

static Outcome prove_under(const Claim *claim, const Agreement *agreement, const Plan *plan,
                           Port *port) {
    g_autoptr(Program) alone =
        environment_program(claim->program, claim->routine, claim->is_proved, agreement);
    return campaign_run(alone, plan, port);
}

static const char *check(const Claim *claim, TrackingLevel level, const json_t *proof) {
    g_autoptr(Agreement) agreement = agreement_new();
    const char *fault =
        agreement_from_json(agreement, claim->program, json_object_get(proof, "agreement"));
    if (fault != NULL) {
        return fault;
    }
    g_autoptr(Program) watched = agreement_watch(agreement, claim->program, claim->routine);
    g_autoptr(Program) alone =
        environment_program(claim->program, claim->routine, claim->is_proved, agreement);
    fault = safety_check(watched, json_object_get(proof, "kept"));
    return fault != NULL ? fault : subject_check(alone, level, proof);
}

static Outcome prove_apart(const Claim *claim, const Plan *plan, Port *port) {
    g_autoptr(Agreement) nothing = agreement_new();
    return prove_under(claim, nothing, plan, port);
}

const Method apart_method = {1, 4, prove_apart, check};

static Term zero_if_local(Term variable, void *context G_GNUC_UNUSED) {
    return variable->symbol.owner != THREAD_NONE && variable->sort == SORT_INTEGER ? term_integer(0)
                                                                                   : NULL;
}

/* Appends the shared parts of the functions that rank the tail without the environment's links. */
static void rank_in_isolation(const Argument *argument, const Tail *tail, GPtrArray *clauses) {
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    for (guint i = 0; i < tail->links->len; i++) {
        const Passage *passage = graph_passage(argument->graph, links_at(tail->links, i)->label);
        if (passage->first != NO_ID || passage->slot != 0) {
            g_array_append_vals(links, links_at(tail->links, i), 1);
        }
    }
    FairSystem system = argument->system;
    system.node_count = tail->node_count;
    system.links = links;
    g_auto(Inquiry) inquiry = inquiry_new(&system);
    g_autoptr(GArray) uses = rule_uses_new();
    ranking_prove(&inquiry, &EFFORT, uses, NULL);
    for (guint i = 0; i < uses->len; i++) {
        Term function = terms_at(g_array_index(uses, RuleUse, i).terms, 0);
        Term part = term_substitute(function, zero_if_local, NULL);
        terms_append(clauses, term_subtract(part, term_integer(sum_constant(part))));
    }
}

/* What a ranking function may need besides: that a quantity keeps its sign, or its direction. */
static void guess_support(const Tail *tail, GPtrArray *clauses) {
    g_autoptr(GPtrArray) quantities = g_ptr_array_new();
    guess_quantities(tail, quantities);
    for (guint i = 0; i < 2 * quantities->len; i++) {
        Term quantity = term_scale(i % 2 == 0 ? 1 : -1, terms_at(quantities, i / 2));
        terms_append(clauses, term_less(term_integer(0), quantity));
        terms_append(clauses, quantity);
    }
}

static bool add_clauses(Agreement *agreement, const Program *program, const GPtrArray *clauses) {
    guint count = agreement->len;
    for (guint i = 0; i < clauses->len && agreement->len < MAX_CLAUSES; i++) {
        agreement_strengthen(agreement, program, terms_at(clauses, i));
    }
    return agreement->len > count;
}

/* False if the cycles that are left suggest nothing new. */
static bool strengthen(const Claim *claim, TrackingLevel level, Agreement *agreement) {
    g_autoptr(Program) alone =
        environment_program(claim->program, claim->routine, claim->is_proved, agreement);
    const char *reason = NULL;
    g_autoptr(Argument) argument = argument_new(alone, level, &reason);
    if (argument == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) suspects = tails_new();
    argument_support(argument);
    argument_prove(argument, &EFFORT, suspects);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GPtrArray) support = g_ptr_array_new();
    for (guint i = 0; i < suspects->len; i++) {
        rank_in_isolation(argument, suspects->pdata[i], functions);
        guess_support(suspects->pdata[i], support);
    }
    return add_clauses(agreement, claim->program, functions) ||
           add_clauses(agreement, claim->program, support);
}

/* Returns the proof that every run keeps the agreement, or NULL if the safety engines give up. */
static json_t *weaken_until_kept(const Claim *claim, Agreement *agreement, Port *port) {
    for (;;) {
        g_autoptr(Program) watched = agreement_watch(agreement, claim->program, claim->routine);
        Outcome outcome = safety_decide(watched, port);
        g_autoptr(Schedule) run = outcome.counterexample;
        if (run == NULL) {
            return outcome.proof;
        }
        Move last = g_array_index(run->moves, Move, run->moves->len - 1);
        agreement_weaken(agreement, claim->program, program_step(watched, last.step));
        port->count(port, "weakenings", 1);
    }
}

static Outcome prove_agreed(const Claim *claim, const Plan *plan, Port *port) {
    g_autoptr(Agreement) agreement = agreement_new();
    json_t *kept = json_object();
    Outcome outcome = prove_under(claim, agreement, plan, port);
    while (outcome.verdict != VERDICT_TRUE && kept != NULL &&
           strengthen(claim, plan->level, agreement)) {
        port->count(port, "strengthenings", 1);
        json_decref(kept);
        kept = weaken_until_kept(claim, agreement, port);
        outcome = kept != NULL ? prove_under(claim, agreement, plan, port) : outcome;
    }
    if (outcome.verdict == VERDICT_TRUE) {
        json_object_set_new(outcome.proof, "agreement", agreement_to_json(agreement));
        json_object_set(outcome.proof, "kept", kept);
        GString *text = g_string_new(outcome.invariants);
        agreement_print(agreement, claim->program, text);
        g_free(outcome.invariants);
        outcome.invariants = g_string_free(text, false);
    }
    json_decref(kept);
    return outcome;
}

const Method agreed_method = {2, 2, prove_agreed, check};
