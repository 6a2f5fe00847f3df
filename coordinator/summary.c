/* What is said of a run: its progress, its figures, and why it is undecided. */
#include "coordinator/conclusion.h"
#include "coordinator/dealer.h"
#include "coordinator/options.h"
#include "shared/system/process.h"

enum { MAX_SETBACKS_SHOWN = 6 };

/* By how much a reason tells the user, most first. The last row is for all others. */
static const struct {
    const char *prefix;
    const char *advice;
} kinds_of_reason[] = {
    {"unsupported", "The program may reach something that facet does not model. Define it, or "
                    "replace it by a model of your own."},
    {"out of memory", "Try a larger --memory, or fewer --workers."},
    {"internal error", "Please report this, with the input."},
    {"", "Try other strategies (see facet strategies), or one --property at a time."},
};

static unsigned kind_of(const char *reason) {
    unsigned kind = 0;
    while (!g_str_has_prefix(reason, kinds_of_reason[kind].prefix)) {
        kind++;
    }
    return kind;
}

bool reason_is_unsupported(const char *reason) { return kind_of(reason) == 0; }

/* Appends each reason once, and returns the most telling, or NULL. */
static const char *list_setbacks(const Run *run, GString *text) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const char *best = NULL;
    for (unsigned i = 0; i < run->setbacks->len; i++) {
        const Setback *setback = &g_array_index(run->setbacks, Setback, i);
        best = best == NULL || kind_of(setback->reason) <= kind_of(best) ? setback->reason : best;
        if (g_hash_table_add(seen, (char *)setback->reason) &&
            g_hash_table_size(seen) <= MAX_SETBACKS_SHOWN) {
            g_string_append_printf(text, "%s: %s\n", setback->strategy, setback->reason);
        }
    }
    return best;
}

json_t *run_explain_unknown(const Run *run, const char *limit) {
    g_autoptr(GString) text = g_string_new(NULL);
    const char *reason = list_setbacks(run, text);
    if (limit != NULL && (reason == NULL || !reason_is_unsupported(reason))) {
        const char *unfinished = run->command == COMMAND_CHECK
                                     ? "The certificate was still being checked"
                                     : "The input was still being read";
        g_string_append_printf(
            text, "%s after %.3g s. Try a longer --timeout%s.\n",
            run->dealer == NULL ? unfinished : "There was neither a proof nor a counterexample",
            clock_s() - run->start_s,
            run->dealer == NULL ? "" : ", more --workers, or one --property at a time");
        return conclusion_unknown(limit, text->str);
    }
    reason = reason != NULL ? reason : "no strategy is left";
    g_string_append_printf(text, "%s\n", kinds_of_reason[kind_of(reason)].advice);
    return conclusion_unknown(reason, text->str);
}

char *run_progress(const Run *run) {
    double elapsed_s = clock_s() - run->start_s;
    if (run->dealer == NULL) {
        return g_strdup_printf("%.0f s: reading the input", elapsed_s);
    }
    return g_strdup_printf("%.0f s: %u searches on %u workers", elapsed_s,
                           dealer_open_count(run->dealer), run->present);
}

static json_t *winner_figures(const Run *run, const Answer *answer) {
    if (answer->winner == NULL) {
        return conclusion_status(answer->conclusion) == EXIT_TRUE
                   ? json_pack("{ss sf}", "strategy", "front end", "cpu_s", run->cpu_s)
                   : json_null();
    }
    json_t *winner = json_copy(answer->winner);
    json_object_del(winner, "proofs");
    json_object_del(winner, "invariants");
    return winner;
}

static json_t *question_figures(const Run *run) {
    json_t *questions = json_array();
    for (unsigned i = 0; i < run->answers.all->len; i++) {
        const Answer *answer = answer_at(&run->answers, i);
        json_array_append_new(questions,
                              json_pack("{so sO? so}", "property", json_text(answer->question),
                                        "verdict", json_object_get(answer->conclusion, "verdict"),
                                        "winner", winner_figures(run, answer)));
    }
    return questions;
}

void member_add_account(Member *member, json_t *account) {
    g_autoptr(json_t) earlier = member->account;
    member->account = json_copy(account);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(earlier, key, value) {
        json_t *later = json_object_get(account, key);
        if (g_str_equal(key, "strategies") || g_str_equal(key, "searches")) {
            json_array_extend(value, later);
            json_object_set(member->account, key, value);
        } else if (g_str_equal(key, "cpu_s")) {
            json_real_set(later, json_number_value(later) + json_number_value(value));
        } else if (g_str_has_prefix(key, "triple")) {
            json_integer_set(later, json_integer_value(later) + json_integer_value(value));
        } else if (g_str_equal(key, "peak_memory_bytes")) {
            json_integer_set(later, MAX(json_integer_value(later), json_integer_value(value)));
        }
    }
}

static json_t *member_figures(const Run *run, const Member *member) {
    json_t *figures = json_pack("{sI so sn s[] s[] si si}", "worker", (json_int_t)member->worker,
                                "host", json_text(run_seat(run, member->worker)->host), "numa_node",
                                "cpus", "strategies", "triples_sent", 0, "triples_adopted", 0);
    if (member->account != NULL) {
        json_object_update(figures, member->account);
    } else {
        json_object_set_new(figures, "lost", json_true());
    }
    return figures;
}

json_t *run_figures(const Run *run) {
    json_t *workers = json_array();
    double peak_bytes = 0;
    for (unsigned i = 0; i < run->members->len; i++) {
        const Member *member = run->members->pdata[i];
        json_array_append_new(workers, member_figures(run, member));
        peak_bytes += json_get_number(member->account, "peak_memory_bytes");
    }
    double prepared_s = run->prepared_s > 0 ? run->prepared_s : run->decided_s;
    json_t *winner = conclusion_status(run->conclusion) == EXIT_UNKNOWN
                         ? json_null()
                         : winner_figures(run, answer_at(&run->answers, run->answers.current));
    json_t *figures = json_pack(
        "{ss sf sf sI sf sf so so}", "verdict", json_get_text(run->conclusion, "verdict", "ERROR"),
        "wall_s", run->end_s - run->start_s, "cpu_s", run->cpu_s, "peak_memory_bytes",
        (json_int_t)CLAMP(peak_bytes, 0, 1e18), "front_end_s", prepared_s - run->start_s, "stop_s",
        run->end_s - run->decided_s, "winner", winner, "workers", workers);
    if (run->answers.all->len > 1) {
        json_object_set_new(figures, "questions", question_figures(run));
    }
    return figures;
}
