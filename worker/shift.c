#include "worker/shift.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/system/process.h"

Shift *shift_new(Link *uplink, uint32_t run, const json_t *join) {
    Shift *shift = g_new(Shift, 1);
    *shift = (Shift){.uplink = uplink,
                     .setting = {.run = run,
                                 .shares = json_get_boolean(join, "shares"),
                                 .wants_proof = json_get_boolean(join, "wants_proof"),
                                 .wants_certificate = json_get_boolean(join, "wants_certificate")},
                     .children = g_ptr_array_new_with_free_func(g_free),
                     .neighbours = g_array_new(false, false, sizeof(Neighbour)),
                     .exchange = exchange_new(),
                     .memory_sharers = 1,
                     .slice_end_cpu_s = INFINITY,
                     .report_period_s = fmax(json_get_number(join, "report_s"), 0.01),
                     .records = json_array(),
                     .cpu_s = -process_cpu_s(getpid())};
    shift->next_report_s = clock_s() + shift->report_period_s;
    return shift;
}

void shift_tell_coordinator(Shift *shift, MessageKind kind, json_t *body) {
    link_send(shift->uplink, COORDINATOR, kind, shift->setting.run, body);
}

static void report_failure(Shift *shift, const Child *child, const char *reason, bool is_lost) {
    json_t *body = outcome_unknown(reason);
    json_object_set_new(body, "search", json_integer(child->id));
    json_object_set_new(body, "is_lost", json_boolean(is_lost));
    shift_tell_coordinator(shift, child->record != NULL ? MESSAGE_OUTCOME : MESSAGE_CLERK_LOST,
                           body);
}

/* Returns in both processes; `pid` is 0 in the new one, and negative if there is none. */
static void fork_child(Child *child) {
    int socket = -1;
    child->pid = process_fork(&socket);
    child->link = child->pid >= 0 ? link_new(socket) : NULL;
}

static Child *adopt(Shift *shift, const Child *child) {
    if (child->pid < 0) {
        g_autofree char *reason = g_strconcat("cannot start a process: ", g_strerror(errno), NULL);
        report_failure(shift, child, reason, true);
        return NULL;
    }
    Child *own = g_memdup2(child, sizeof *child);
    g_ptr_array_add(shift->children, own);
    return own;
}

/* The clerk leads a process group, so that a compiler that it has started dies with it. */
void shift_start_clerk(Shift *shift, ClerkMain clerk_main, const json_t *prepare) {
    if (shift->clerk != NULL) {
        return;
    }
    Child child = {0};
    fork_child(&child);
    if (child.pid == 0) {
        setpgid(0, 0);
        clerk_main(child.link, shift->setting.run, prepare);
        _exit(EXIT_SUCCESS);
    }
    shift->clerk = adopt(shift, &child);
    shift->memory_bytes = (uint64_t)json_get_integer(prepare, "memory");
}

static Child *start_search(Shift *shift, const json_t *turn) {
    Child child = {.id = (uint32_t)json_get_integer(turn, "search"), .counters = counters_new()};
    fork_child(&child);
    if (child.pid == 0) {
        SearchSetting setting = shift->setting;
        setting.link = child.link;
        setting.counters = child.counters;
        search_serve(shift->program, turn, &setting);
        _exit(EXIT_SUCCESS);
    }
    child.record =
        json_pack("{ss sI sI}", "strategy", json_get_text(turn, "strategy", ""), "part",
                  json_get_integer(turn, "part"), "parts", json_get_integer(turn, "parts"));
    Child *search = adopt(shift, &child);
    json_array_append_new(shift->records, child.record);
    if (search == NULL) {
        counters_free(child.counters);
        return NULL;
    }
    search->outlet = exchange_open(shift->exchange);
    return search;
}

Child *shift_find_search(const Shift *shift, uint32_t id) {
    for (unsigned i = 0; i < shift->children->len; i++) {
        Child *child = shift->children->pdata[i];
        if (child != shift->clerk && child->id == id) {
            return child;
        }
    }
    return NULL;
}

void shift_take_turn(Shift *shift, const json_t *turn) {
    Child *next = shift_find_search(shift, (uint32_t)json_get_integer(turn, "search"));
    /* All are signalled, since a shell's `fg` continues every process of the job. */
    for (unsigned i = 0; i < shift->children->len; i++) {
        const Child *child = shift->children->pdata[i];
        if (child != shift->clerk) {
            kill(child->pid, child == next ? SIGCONT : SIGSTOP);
        }
    }
    double used_s = next != NULL ? process_cpu_s(next->pid) : 0;
    bool is_new = next == NULL && json_get_string(turn, "strategy") != NULL;
    shift->running = is_new ? start_search(shift, turn) : next;
    shift->slice_end_cpu_s = used_s + json_get_number(turn, "slice_s");
    shift->looks_without_progress = 0;
    shift->memory_bytes = (uint64_t)json_get_integer(turn, "memory");
    shift->memory_sharers = (unsigned)CLAMP(json_get_integer(turn, "sharers"), 1, INT_MAX);
}

void shift_end_child(Shift *shift, Child *child, const char *ending) {
    struct rusage usage = {0};
    process_end(child->pid, &usage);
    shift->cpu_s += usage_cpu_s(&usage);
    shift->peak_bytes = MAX(shift->peak_bytes, usage_peak_bytes(&usage));
    if (child == shift->clerk) {
        shift->clerk = NULL;
    } else {
        json_object_set_new(child->record, "cpu_s", json_real(usage_cpu_s(&usage)));
        json_object_set_new(child->record, "ending", json_text(ending));
        json_object_set_new(child->record, "counters", counters_to_json(child->counters));
        counters_free(child->counters);
        exchange_close(shift->exchange, child->outlet);
    }
    shift->running = shift->running == child ? NULL : shift->running;
    link_free(child->link);
    g_ptr_array_remove(shift->children, child);
}

void shift_fail_child(Shift *shift, Child *child, const char *reason, bool is_lost) {
    report_failure(shift, child, reason, is_lost);
    shift_end_child(shift, child, reason);
}

/* Another try would crash again, but need not be killed again. */
static void mourn(Shift *shift, Child *child) {
    siginfo_t death = {0};
    kill(child->pid, SIGKILL); /* in case it has only broken its link */
    waitid(P_PID, (id_t)child->pid, &death, WEXITED | WNOWAIT);
    bool was_killed = death.si_code == CLD_KILLED && death.si_status == SIGKILL;
    g_autofree char *reason = g_strdup_printf(
        "internal error: %s died (%s)", child == shift->clerk ? "the front end" : "a search",
        death.si_code == CLD_EXITED ? "exit" : g_strsignal(death.si_status));
    shift_fail_child(shift, child, was_killed ? "a process was killed" : reason, was_killed);
}

static const char *ending_of(const json_t *outcome) {
    switch (json_get_integer(outcome, "verdict")) {
    case VERDICT_TRUE: return "proved";
    case VERDICT_FALSE: return "found a counterexample";
    default: return json_get_text(outcome, "reason", "gave up");
    }
}

/* Returns whether the search lives on. */
static bool hear_search(Shift *shift, Child *search, const Message *message) {
    if (message->kind == MESSAGE_TRIPLES) {
        shift->triples_sent += exchange_add(
            shift->exchange, json_object_get(message->body, "triples"), search->outlet);
        return true;
    }
    json_object_set_new(message->body, "search", json_integer(search->id));
    json_object_set_new(message->body, "cpu_s", json_real(process_cpu_s(search->pid)));
    shift_tell_coordinator(shift, message->kind, json_incref(message->body));
    if (message->kind == MESSAGE_OUTCOME) {
        shift_end_child(shift, search, ending_of(message->body));
    }
    return message->kind != MESSAGE_OUTCOME;
}

static bool may_send(const Shift *shift, const Child *child, MessageKind kind) {
    return child == shift->clerk
               ? kind == MESSAGE_PREPARED || kind == MESSAGE_CONCLUSION
               : kind == MESSAGE_TRIPLES || kind == MESSAGE_ADVICE || kind == MESSAGE_OUTCOME;
}

void shift_serve_child(Shift *shift, Child *child) {
    link_pump(child->link);
    for (;;) {
        g_autoptr(GBytes) frame = link_take(child->link, NULL);
        g_auto(Message) message = {0};
        if (frame == NULL) {
            break;
        }
        if (!message_decode(frame, &message) || !may_send(shift, child, message.kind)) {
            shift_fail_child(shift, child, "internal error: a malformed frame", true);
            return;
        }
        if (child == shift->clerk) {
            link_send_frame(shift->uplink, COORDINATOR, frame);
        } else if (!hear_search(shift, child, &message)) {
            return;
        }
    }
    if (link_is_closed(child->link)) {
        mourn(shift, child);
    }
}

double shift_cpu_s(const Shift *shift) {
    double cpu_s = shift->cpu_s + process_cpu_s(getpid());
    for (unsigned i = 0; i < shift->children->len; i++) {
        cpu_s += process_cpu_s(((Child *)shift->children->pdata[i])->pid);
    }
    return cpu_s;
}

static json_t *account_of(const Shift *shift) {
    json_t *strategies = json_array();
    json_int_t adopted = 0;
    for (size_t i = 0; i < json_array_size(shift->records); i++) {
        const json_t *record = json_array_get(shift->records, i);
        json_array_append(strategies, json_object_get(record, "strategy"));
        adopted += json_get_integer(json_object_get(record, "counters"), "triples_adopted");
    }
    return json_pack("{so sI sI sI sI sf sI sO}", "strategies", strategies, "triples_sent",
                     (json_int_t)shift->triples_sent, "triples_received",
                     (json_int_t)shift->triples_received, "triples_adopted", adopted,
                     "triple_bytes_sent", (json_int_t)shift->triple_bytes, "cpu_s",
                     shift_cpu_s(shift), "peak_memory_bytes", (json_int_t)shift->peak_bytes,
                     "searches", shift->records);
}

json_t *shift_end(Shift *shift) {
    for (unsigned i = 0; i < shift->children->len; i++) {
        kill(((Child *)shift->children->pdata[i])->pid,
             SIGKILL); /* all stop before we wait for one */
    }
    while (shift->children->len > 0) {
        shift_end_child(shift, shift->children->pdata[0], "stopped");
    }
    json_t *account = account_of(shift);
    json_decref(shift->program);
    json_decref(shift->records);
    g_ptr_array_unref(shift->children);
    g_array_unref(shift->neighbours);
    exchange_free(shift->exchange);
    g_free(shift);
    return account;
}
