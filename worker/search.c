#include "worker/search.h"

#include "portfolio/strategy.h"
#include "shared/message/codec.h"
#include "shared/run/replay.h"

enum { MAX_UNREAD_EXPENSES = 1 << 16 }; /* most engines never ask for them */

typedef struct {
    Port port;
    const SearchSetting *setting;
    GArray *triples, *expenses; /* that have arrived, and wait to be asked for */
    bool has_yielded;
    const char *bar; /* NULL, or why TRUE is out of reach */
} SearchPort;

static void tell_worker(const SearchSetting *setting, MessageKind kind, json_t *body) {
    if (setting->link != NULL) {
        link_send(setting->link, COORDINATOR, kind, setting->run, body);
    } else {
        json_decref(body);
    }
}

static bool can_send(const SearchSetting *setting) {
    if (setting->shares && link_is_congested(setting->link)) {
        link_pump(setting->link);
        return false;
    }
    return setting->shares;
}

/* Takes over the bytes. Workers route them without reading them. */
static void send_bytes(const SearchSetting *setting, GBytes *bytes) {
    tell_worker(setting, MESSAGE_TRIPLES, json_pack("{s[o]}", "triples", json_from_blob(bytes)));
    g_bytes_unref(bytes);
}

static void send_triple(Port *port, const Triple *triple) {
    const SearchSetting *setting = ((SearchPort *)port)->setting;
    if (can_send(setting)) {
        send_bytes(setting, triple_encode(triple));
    }
}

static void send_expense(Port *port, const Expense *expense) {
    const SearchSetting *setting = ((SearchPort *)port)->setting;
    if (can_send(setting)) {
        send_bytes(setting, expense_encode(expense));
    }
}

/* A triple may mention variables that an engine has added to the program. */
static void sort_batch(SearchPort *own, const json_t *batch) {
    for (size_t i = 0; i < json_array_size(batch); i++) {
        g_autoptr(GBytes) bytes = json_to_blob(json_array_get(batch, i));
        Triple triple;
        Expense expense;
        if (triple_decode(NULL, bytes, &triple)) {
            g_array_append_val(own->triples, triple);
        } else if (own->expenses->len < MAX_UNREAD_EXPENSES && expense_decode(bytes, &expense)) {
            g_array_append_val(own->expenses, expense);
        }
    }
}

/* Reads the link, and then moves what is `unread` of one kind to `wanted`. */
static void hand_over(SearchPort *own, GArray *unread, GArray *wanted) {
    if (!own->setting->shares) {
        return;
    }
    link_pump(own->setting->link);
    for (GBytes *frame = NULL; (frame = link_take(own->setting->link, NULL)) != NULL;) {
        g_auto(Message) message = {0};
        if (message_decode(frame, &message)) {
            sort_batch(own, json_object_get(message.body, "triples"));
        }
        g_bytes_unref(frame);
    }
    g_array_append_vals(wanted, unread->data, unread->len);
    g_array_set_size(unread, 0);
}

static void receive_triples(Port *port, GArray *triples) {
    hand_over((SearchPort *)port, ((SearchPort *)port)->triples, triples);
}

static void receive_expenses(Port *port, GArray *expenses) {
    hand_over((SearchPort *)port, ((SearchPort *)port)->expenses, expenses);
}

static void count(Port *port, const char *name, uint64_t amount) {
    counters_add(((SearchPort *)port)->setting->counters, name, amount);
}

static void yield(Port *port) {
    SearchPort *own = (SearchPort *)port;
    if (!own->has_yielded) {
        own->has_yielded = true;
        tell_worker(own->setting, MESSAGE_ADVICE, json_pack("{sb}", "yields", true));
    }
}

static void bar_true(Port *port, const char *reason) {
    SearchPort *own = (SearchPort *)port;
    if (own->bar == NULL) {
        own->bar = g_intern_string(reason);
        tell_worker(own->setting, MESSAGE_ADVICE, json_pack("{so}", "bar", json_text(reason)));
    }
}

json_t *outcome_unknown(const char *reason) {
    return json_pack("{si so}", "verdict", VERDICT_UNKNOWN, "reason", json_text(reason));
}

static json_t *outcome_false(const Program *program, const Schedule *schedule) {
    Replay run = replay(program, schedule, NULL, NULL);
    if (run.status != REPLAY_VIOLATION) {
        g_autofree char *reason =
            g_strconcat("a counterexample did not replay: ", run.reason, NULL);
        return outcome_unknown(run.status == REPLAY_UNSUPPORTED ? run.reason : reason);
    }
    g_autoptr(GBytes) bytes = schedule_encode(schedule);
    return json_pack("{si so}", "verdict", VERDICT_FALSE, "schedule", json_from_blob(bytes));
}

/* The proof travels as text, since it may be nested more deeply than a frame. */
static json_t *outcome_true(const Outcome *outcome) {
    g_autofree char *proof = json_dumps(outcome->proof, JSON_COMPACT | JSON_ENCODE_ANY);
    return json_pack("{si so so}", "verdict", VERDICT_TRUE, "proof", json_bytes(proof),
                     "invariants", json_text(outcome->invariants));
}

json_t *search_run(const Program *program, const Strategy *strategy, const SearchSetting *setting) {
    g_autoptr(GArray) triples = g_array_new(false, false, sizeof(Triple));
    g_autoptr(GArray) expenses = g_array_new(false, false, sizeof(Expense));
    SearchPort own = {{send_triple, receive_triples, count, yield, bar_true, setting->wants_proof,
                       setting->wants_certificate, send_expense, receive_expenses},
                      .setting = setting,
                      .triples = triples,
                      .expenses = expenses};
    Outcome outcome = strategy->engine->search(program, strategy, &own.port);
    g_autoptr(json_t) proof G_GNUC_UNUSED = outcome.proof;
    g_autofree char *invariants G_GNUC_UNUSED = outcome.invariants;
    g_autoptr(Schedule) counterexample = outcome.counterexample;
    switch (outcome.verdict) {
    case VERDICT_FALSE: return outcome_false(program, counterexample);
    case VERDICT_TRUE: return own.bar == NULL ? outcome_true(&outcome) : outcome_unknown(own.bar);
    default: return outcome_unknown(outcome.reason != NULL ? outcome.reason : own.bar);
    }
}

static json_t *decode_and_run(const json_t *encoded, const json_t *turn,
                              const SearchSetting *setting) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = json_to_blob(encoded);
    const Program *program = program_decode(bytes, &error); /* lives as long as the process */
    Strategy strategy;
    if (program == NULL ||
        !strategy_parse(json_get_text(turn, "strategy", ""), &strategy, &error)) {
        return outcome_unknown(error->message);
    }
    strategy.part = (uint32_t)json_get_integer(turn, "part");
    strategy.part_count = (uint32_t)json_get_integer(turn, "parts");
    strategy.seed = (uint64_t)json_get_integer(turn, "seed");
    return strategy.part < strategy.part_count ? search_run(program, &strategy, setting)
                                               : outcome_unknown("no such part");
}

void search_serve(const json_t *program, const json_t *turn, const SearchSetting *setting) {
    tell_worker(setting, MESSAGE_OUTCOME, decode_and_run(program, turn, setting));
    link_flush(setting->link);
}
