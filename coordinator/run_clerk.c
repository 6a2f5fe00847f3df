/* A run's dealings with its clerk, which prepares the program and judges what searches claim. */
#include "coordinator/conclusion.h"
#include "coordinator/dealer.h"
#include "portfolio/strategy.h"
#include "shared/system/process.h"

static const double CERTIFICATE_PATIENCE_S = 2;

/* Translation is deterministic, so a second clerk has the same program as a lost one. */
void run_consult_clerk(Run *run) {
    for (unsigned i = 0; i < run->members->len && run->clerk == NULL; i++) {
        Member *member = run->members->pdata[i];
        if (!member->is_gone) {
            run->clerk = member;
            run_tell(run, member->worker, MESSAGE_PREPARE,
                     json_pack("{si si so sI}", "command", (int)run->command, "question",
                               (int)run->answers.current, "arguments",
                               json_from_list(run->arguments), "memory",
                               (json_int_t)run->options->memory_bytes));
        }
    }
    if (run->claim != NULL && run->clerk != NULL) {
        run_tell(run, run->clerk->worker, MESSAGE_JUDGE, json_pack("{sO}", "schedule", run->claim));
    }
}

bool run_needs_clerk(const Run *run) {
    return !run_is_answered(run) && (run->dealer == NULL || run->claim != NULL);
}

/* Neither verdict can be trusted then, even if one has been concluded. */
static void report_disagreement(Run *run, const char *prover, const char *refuter) {
    g_autofree char *text = g_strdup_printf(
        "INTERNAL ERROR: %s proved this program, but %s found a counterexample that replays. "
        "Please report this, with the input.\n",
        prover, refuter);
    (void)fputs(text, stderr);
    g_autoptr(json_t) conclusion =
        conclusion_unknown("internal error: two verdicts disagree", text);
    run_conclude(run, json_incref(conclusion));
    json_object_update(run->conclusion, conclusion);
}

/* Whether the other engines should get a moment to find a proof that is checked apart from its
 * search. Whoever names strategies has chosen already. */
static bool wants_better_proof(const Run *run, const json_t *winner) {
    Strategy strategy;
    return run->options->certificate_path != NULL && run->options->strategies->len == 0 &&
           strategy_parse(json_get_text(winner, "strategy", ""), &strategy, NULL) &&
           strategy.engine->check_repeats_search;
}

void run_take_verdict(Run *run, json_t *winner, json_t *schedule) {
    g_autoptr(json_t) own = winner;
    const char *first = json_get_text(run->winner, "strategy", "");
    const char *second = json_get_text(winner, "strategy", "");
    if (schedule != NULL && run->is_proved) {
        report_disagreement(run, first, second);
    } else if (schedule == NULL && run->claim != NULL) {
        report_disagreement(run, second, first);
    } else if (run_is_searching(run)) {
        json_decref(run->winner);
        run->winner = g_steal_pointer(&own);
        run->decided_s = clock_s();
        run->claim = json_incref(schedule);
        if (!run->is_proved) {
            run->patience_end_s = run->decided_s + CERTIFICATE_PATIENCE_S;
        }
        run->is_proved = schedule == NULL;
        if (!run->is_proved) {
            run_consult_clerk(run);
        } else if (!wants_better_proof(run, winner)) {
            run_answer(run, json_incref(run->if_proved));
        }
    }
}

static void hear_prepared(Run *run, const json_t *body) {
    run->prepared_s = run->prepared_s > 0 ? run->prepared_s : clock_s();
    run->if_proved = json_incref(json_object_get(body, "if_proved"));
    run->dealer = run->if_proved != NULL ? dealer_new(run, body) : NULL;
    if (run->dealer == NULL) {
        run_conclude(run, conclusion_unknown("internal error: a malformed frame", NULL));
    }
}

static void hear_conclusion(Run *run, json_t *body) {
    const char *rejection = json_get_text(body, "rejection", NULL);
    if (rejection == NULL) {
        run_answer(run, json_incref(body));
        return;
    }
    g_autofree char *reason =
        g_strconcat("internal error: a false counterexample: ", rejection, NULL);
    run_note_setback(run, json_get_text(run->winner, "strategy", ""), g_intern_string(reason));
    g_clear_pointer(&run->claim, json_decref);
    g_clear_pointer(&run->winner, json_decref);
    run->decided_s = 0;
}

void run_hear_clerk(Run *run, const Message *message) {
    g_auto(GStrv) questions = json_to_list(json_object_get(message->body, "questions"));
    answers_name(&run->answers, questions);
    if (message->kind == MESSAGE_CLERK_LOST) {
        run->clerk = NULL;
        if (run_needs_clerk(run)) {
            run_note_setback(run, "the front end", json_get_text(message->body, "reason", "lost"));
            run_answer(run, run_explain_unknown(run, NULL));
        }
    } else if (message->kind == MESSAGE_CONCLUSION && run_needs_clerk(run)) {
        hear_conclusion(run, message->body);
    } else if (message->kind == MESSAGE_PREPARED && run_needs_clerk(run) && run->dealer == NULL) {
        hear_prepared(run, message->body);
    }
}
