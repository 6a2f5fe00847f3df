#include <math.h>

#include "coordinator/conclusion.h"
#include "coordinator/dealer.h"
#include "shared/system/process.h"

static const double REPORT_PERIOD_S = 1;
static const double REPORTS_PER_CPU_LIMIT = 50;

static uint32_t last_id;

Run *run_new(Network *network, CommandKind command, const Options *options,
             char *const *arguments) {
    Run *run = g_new(Run, 1);
    *run = (Run){.network = network,
                 .id = ++last_id,
                 .command = command,
                 .options = options,
                 .arguments = arguments,
                 .members = g_ptr_array_new_with_free_func(g_free),
                 .member_of = g_hash_table_new(NULL, NULL),
                 .tree = tree_new(),
                 .setbacks = g_array_new(false, false, sizeof(Setback)),
                 .answers = answers_new(),
                 .start_s = clock_s()};
    run->turn_start_s = run->start_s;
    run->deadline_s = options->timeout_s > 0 ? run->start_s + options->timeout_s : INFINITY;
    return run;
}

static void forget_question(Run *run) {
    g_clear_pointer(&run->dealer, dealer_free);
    g_clear_pointer(&run->tree, tree_free);
    g_array_set_size(run->setbacks, 0);
    g_clear_pointer(&run->if_proved, json_decref);
    g_clear_pointer(&run->claim, json_decref);
    g_clear_pointer(&run->winner, json_decref);
    run->clerk = NULL;
    run->is_proved = false;
    run->decided_s = 0;
}

void run_free(Run *run) {
    for (unsigned i = 0; i < run->members->len; i++) {
        json_decref(((Member *)run->members->pdata[i])->account);
    }
    forget_question(run);
    g_ptr_array_unref(run->members);
    g_hash_table_unref(run->member_of);
    g_array_unref(run->setbacks);
    answers_clear(&run->answers);
    json_decref(run->conclusion);
    g_free(run);
}

void run_tell(const Run *run, uint32_t worker, MessageKind kind, json_t *body) {
    g_autoptr(GBytes) frame = message_encode(kind, run->id, body);
    run->network->send(run->network, worker, frame);
}

bool run_is_answered(const Run *run) {
    return answer_at(&run->answers, run->answers.current)->conclusion != NULL;
}

static void tell_all_to_leave(const Run *run) {
    g_autoptr(GBytes) leave = message_encode(MESSAGE_LEAVE, run->id, NULL);
    for (unsigned i = 0; i < run->members->len; i++) {
        run->network->send(run->network, ((Member *)run->members->pdata[i])->worker, leave);
    }
}

void run_conclude(Run *run, json_t *conclusion) {
    if (run_is_concluded(run)) {
        json_decref(conclusion);
        return;
    }
    answers_record(&run->answers, conclusion, run->winner);
    run->conclusion = answers_conclusion(&run->answers);
    run->decided_s = run->decided_s > 0 ? run->decided_s : clock_s();
    run->end_s = clock_s();
    tell_all_to_leave(run);
}

void run_answer(Run *run, json_t *conclusion) {
    g_autoptr(json_t) own = conclusion;
    if (!run_is_answered(run)) {
        answers_record(&run->answers, json_incref(conclusion), run->winner);
        if (answers_are_complete(&run->answers)) {
            run_conclude(run, g_steal_pointer(&own));
        }
    }
}

/* While a claim is being judged, idle workers stay idle: the clerk can use their processors. */
static void carry_on(Run *run) {
    if (run_is_searching(run) && !dealer_deal(run->dealer)) {
        run_answer(run,
                   run->is_proved ? json_incref(run->if_proved) : run_explain_unknown(run, NULL));
    }
}

static void tell_to_join(Run *run, uint32_t worker) {
    const Options *options = run->options;
    double report_s =
        options->cpu_limit_s > 0 ? options->cpu_limit_s / REPORTS_PER_CPU_LIMIT : INFINITY;
    run_tell(run, worker, MESSAGE_JOIN,
             json_pack("{sf sb sb sb}", "report_s", fmin(report_s, REPORT_PERIOD_S), "shares",
                       !options->no_share, "wants_proof",
                       options->certificate_path != NULL || options->is_verbose,
                       "wants_certificate", options->certificate_path != NULL));
    uint32_t parent = 0;
    if (tree_add(run->tree, worker, run_seat(run, worker)->host, &parent) && !options->no_share) {
        run_tell(run, parent, MESSAGE_NEIGHBOUR, json_pack("{sI}", "worker", (json_int_t)worker));
        run_tell(run, worker, MESSAGE_NEIGHBOUR, json_pack("{sI}", "worker", (json_int_t)parent));
    }
}

void run_add_worker(Run *run, uint32_t worker) {
    g_assert(!run_is_concluded(run));
    Member *member = g_new0(Member, 1);
    member->worker = worker;
    g_ptr_array_add(run->members, member);
    g_hash_table_insert(run->member_of, GUINT_TO_POINTER(worker), member);
    run->present++;
    tell_to_join(run, worker);
    if (run->members->len == 1) {
        run_consult_clerk(run);
    } else if (run->dealer != NULL) {
        dealer_add_member(run->dealer, member);
        carry_on(run);
    }
}

/* A worker obeys in order, so it can be told to leave and to join again at once. */
void run_start_next_turn(Run *run) {
    tell_all_to_leave(run);
    forget_question(run);
    answers_advance(&run->answers);
    run->id = ++last_id;
    run->tree = tree_new();
    run->turn_start_s = clock_s();
    for (unsigned i = 0; i < run->members->len; i++) {
        Member *member = run->members->pdata[i];
        member->has_program = false;
        if (!member->is_gone) {
            member->owed_farewells++;
            tell_to_join(run, member->worker);
        }
    }
    run_consult_clerk(run);
}

void run_note_setback(Run *run, const char *strategy, const char *reason) {
    g_array_append_vals(run->setbacks, &(Setback){strategy, reason}, 1);
}

static void set_cpu(Run *run, Member *member, double cpu_s) {
    run->cpu_s += cpu_s - member->cpu_s;
    member->cpu_s = cpu_s;
}

static void see_off(Run *run, Member *member) {
    member->is_gone = true;
    run->present--;
    run->end_s = clock_s();
    if (run_is_concluded(run)) {
        return;
    }
    run->clerk = run->clerk == member ? NULL : run->clerk;
    if (run->present == 0) {
        run->was_cut_off = true;
        run_conclude(run, conclusion_unknown("all workers were lost", NULL));
    } else if (run->clerk == NULL && run_needs_clerk(run)) {
        run_consult_clerk(run);
    }
    if (run->dealer != NULL) {
        dealer_lose_member(run->dealer, member);
        carry_on(run);
    }
}

void run_lose_worker(Run *run, uint32_t worker) {
    Member *member = g_hash_table_lookup(run->member_of, GUINT_TO_POINTER(worker));
    if (member != NULL && !member->is_gone) {
        see_off(run, member);
    }
}

bool run_keeps_worker(const Run *run, uint32_t worker) {
    const Member *member = g_hash_table_lookup(run->member_of, GUINT_TO_POINTER(worker));
    return member != NULL && member->owed_farewells > 0;
}

static void hear_farewell(Run *run, Member *member, json_t *account) {
    set_cpu(run, member, json_get_number(account, "cpu_s"));
    member_add_account(member, account);
    if (member->owed_farewells > 0) {
        member->owed_farewells--;
        member->cpu_s = 0;
    } else {
        see_off(run, member);
    }
}

void run_hear(Run *run, uint32_t worker, const Message *message) {
    Member *member = g_hash_table_lookup(run->member_of, GUINT_TO_POINTER(worker));
    if (member == NULL || member->is_gone) {
        return;
    }
    if (message->kind == MESSAGE_FAREWELL &&
        (message->run == run->id || member->owed_farewells > 0)) {
        hear_farewell(run, member, message->body);
        return;
    }
    if (message->run != run->id) {
        return;
    }
    if (message->kind == MESSAGE_REPORT) {
        set_cpu(run, member, json_get_number(message->body, "worker_cpu_s"));
    }
    if (member == run->clerk) {
        run_hear_clerk(run, message);
    }
    if (run->dealer != NULL) {
        dealer_hear(run->dealer, member, message);
    }
    carry_on(run);
}

void run_interrupt(Run *run) {
    if (!run_is_concluded(run)) {
        run->was_cut_off = true;
        run_conclude(run, conclusion_unknown("interrupted", NULL));
    }
}

bool run_is_concluded(const Run *run) { return run->conclusion != NULL; }
bool run_is_over(const Run *run) { return run_is_concluded(run) && run->present == 0; }
bool run_was_cut_off(const Run *run) { return run->was_cut_off; }
const json_t *run_conclusion(const Run *run) { return run->conclusion; }

const Answers *run_answers(const Run *run) { return &run->answers; }

bool run_is_searching(const Run *run) {
    return run->dealer != NULL && run->claim == NULL && !run_is_answered(run);
}
