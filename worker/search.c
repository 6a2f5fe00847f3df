#include "worker/search.h"

#include "portfolio/strategy.h"
#include "shared/message/codec.h"
#include "shared/run/replay.h"

typedef struct {
    Port port;
    const SearchSetting *setting;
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

static void send_triple(Port *port, const Triple *triple) {
    const SearchSetting *setting = ((SearchPort *)port)->setting;
    if (!setting->shares) {
        return;
    }
    if (link_is_congested(setting->link)) {
        link_pump(setting->link);
        return;
    }
    g_autoptr(GBytes) bytes = triple_encode(triple);
    tell_worker(setting, MESSAGE_TRIPLES, json_pack("{s[o]}", "triples", json_from_blob(bytes)));
}

/* A triple may mention variables that an engine has added to the program. */
static void append_triples(const json_t *batch, GArray *triples) {
    for (size_t i = 0; i < json_array_size(batch); i++) {
        g_autoptr(GBytes) bytes = json_to_blob(json_array_get(batch, i));
        Triple triple;
        if (triple_decode(NULL, bytes, &triple)) {
            g_array_append_val(triples, triple);
        }
    }
}

static void receive_triples(Port *port, GArray *triples) {
    const SearchPort *own = (SearchPort *)port;
    if (!own->setting->shares) {
        return;
    }
    link_pump(own->setting->link);
    for (GBytes *frame = NULL; (frame = link_take(own->setting->link, NULL)) != NULL;) {
        g_auto(Message) message = {0};
        if (message_decode(frame, &message)) {
            append_triples(json_object_get(message.body, "triples"), triples);
        }
        g_bytes_unref(frame);
    }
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
    SearchPort own = {{send_triple, receive_triples, count, yield, bar_true, setting->wants_proof,
                       setting->wants_certificate},
                      .setting = setting};
    Outcome outcome = strategy->engine->search(program, strategy, &own.port);
    g_autoptr(json_t) proof G_GNUC_UNUSED = outcome.proof;
    g_autofree char *invariants G_GNUC_UNUSED = outcome.invariants;
    switch (outcome.verdict) {
    case VERDICT_FALSE: return outcome_false(program, outcome.counterexample);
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
