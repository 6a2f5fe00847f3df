/* Termination by refinement, after Cook, Podelski and Rybalchenko: the union for a loop head starts
 * empty, and each pair of visits that the safety engines find uncovered adds a function to it. */
#include "portfolio/invariants/formula.h"
#include "portfolio/termination/safety.h"
#include "portfolio/termination/uncovered.h"
#include "shared/message/term_json.h"
#include "shared/system/json.h"

enum { MAX_FUNCTIONS = 8 };

/* Returns the safety engines' last word. */
static Outcome cover_head(const Watch *watch, Hints *hints, Port *port) {
    for (;;) {
        g_autoptr(Program) watched = watch_program(watch);
        Outcome outcome = safety_decide(watched, port);
        g_autoptr(Schedule) run = outcome.counterexample;
        if (run == NULL) {
            return outcome;
        }
        g_autoptr(GPtrArray) known = hints_for(hints, watch->claim->routine);
        Term function = uncovered_rank(watch, watched, run, known);
        if (function == NULL || watch->functions->len == MAX_FUNCTIONS) {
            return (Outcome){.reason = "found no union that covers a loop"};
        }
        terms_append(watch->functions, function);
        hints_offer(hints, function);
    }
}

static void print_union(const Watch *watch, GString *text) {
    const Program *program = watch->claim->program;
    LocationId head = g_array_index(watch->heads, LocationId, watch->index);
    Position position =
        program_step(program, program_location(program, head)->first_step)->position;
    g_string_append_printf(text, "%s:%u: ", position.file, position.line);
    for (guint i = 0; i < watch->functions->len; i++) {
        g_string_append(text, i > 0                       ? ", "
                              : watch->functions->len > 1 ? "union of the ranking functions "
                                                          : "ranking function ");
        program_print_term(text, program, terms_at(watch->functions, i));
    }
    g_string_append(text, watch->functions->len > 0 ? "\n" : "the loop does not repeat\n");
}

static Outcome prove(const Claim *claim, const Plan *plan, Port *port) {
    g_autoptr(GArray) heads = watch_heads(claim->program, claim->routine);
    if (heads == NULL) {
        return (Outcome){.verdict = VERDICT_UNKNOWN};
    }
    g_autoptr(json_t) unions = json_array();
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < heads->len; i++) {
        g_autoptr(GPtrArray) functions = g_ptr_array_new();
        Watch watch = {claim, heads, i, functions};
        Outcome covered = cover_head(&watch, plan->hints, port);
        if (covered.verdict != VERDICT_TRUE) {
            return covered;
        }
        print_union(&watch, text);
        json_array_append_new(
            unions, json_pack("{so so}", "functions",
                              terms_to_json(functions->len, (const Term *)functions->pdata),
                              "covered", covered.proof));
    }
    g_autoptr(Program) doubts = watch_doubts(claim->program);
    Outcome modelled = safety_decide(doubts, port);
    schedule_free(modelled.counterexample);
    if (modelled.verdict != VERDICT_TRUE) {
        return (Outcome){.reason = "something that is not modelled is not ruled out"};
    }
    return (Outcome){.verdict = VERDICT_TRUE,
                     .proof = json_pack("{sO so}", "unions", unions, "modelled", modelled.proof),
                     .invariants = g_strdup(text->str)};
}

static const char *check_union(Watch watch, const json_t *proof) {
    g_autoptr(GPtrArray) functions = watch.functions = g_ptr_array_new();
    bool is_good = terms_from_json(json_object_get(proof, "functions"), NULL, functions) == NULL;
    for (guint i = 0; is_good && i < functions->len; i++) {
        Term function = terms_at(functions, i);
        is_good = function->sort == SORT_INTEGER &&
                  term_is_visible_in(watch.claim->program, watch.claim->routine, function);
    }
    g_autoptr(Program) watched = is_good ? watch_program(&watch) : NULL;
    return is_good ? safety_check(watched, json_object_get(proof, "covered"))
                   : "the functions of a union are malformed";
}

static const char *check(const Claim *claim, TrackingLevel level G_GNUC_UNUSED,
                         const json_t *proof) {
    g_autoptr(GArray) heads = watch_heads(claim->program, claim->routine);
    g_autoptr(Program) doubts = watch_doubts(claim->program);
    const char *fault = heads == NULL ? "a loop has no head"
                                      : safety_check(doubts, json_object_get(proof, "modelled"));
    for (guint i = 0; fault == NULL && i < heads->len; i++) {
        fault = check_union((Watch){claim, heads, i, NULL},
                            json_array_get(json_object_get(proof, "unions"), i));
    }
    return fault;
}

const Method paired_method = {1, 1, prove, check};
