#include "portfolio/termination/safety.h"

#include "portfolio/horn/horn.h"
#include "portfolio/modular/engine.h"
#include "portfolio/refine/refine.h"
#include "portfolio/strategy.h"
#include "portfolio/termination/rewrite.h"
#include "shared/run/replay.h"
#include "shared/simplify/simplify.h"
#include "shared/system/json.h"

/* How many of an engine's proposals are tried. All but the last soon end. */
static const struct {
    const Engine *engine;
    guint count;
} ADVISERS[] = {{&modular_engine, 2}, {&horn_engine, 1}, {&refine_engine, 1}};

Program *safety_begin(const Program *program) {
    Program *copy = rewrite_begin(program);
    copy->properties = PROPERTY_UNREACH_CALL;
    copy->temporal = (Temporal){FAIRNESS_NONE};
    for (VariableId id = 0; id < copy->variables->len; id++) {
        program_variable(copy, id)->role = ROLE_NONE;
    }
    return copy;
}

void safety_add_move(Program *program, Step step) {
    step.call = 0;
    if (!step_is_probe(&step) && !term_is_false(step.guard)) {
        program_add_step(program, &step);
    }
}

void safety_add_alarm(Program *program, const Step *beside, Term guard) {
    if (!term_is_false(guard)) {
        program_add_step(program, &(Step){.kind = STEP_FAIL,
                                          .from = beside->from,
                                          .to = NO_ID,
                                          .guard = guard,
                                          .defined = beside->defined,
                                          .position = beside->position,
                                          .violated = PROPERTY_UNREACH_CALL});
    }
}

/* Triples about this program would mean nothing to the other searches. */
typedef struct {
    Port port;
    Port *outer;
    bool is_barred;
} InnerPort;

static void send_nothing(Port *port G_GNUC_UNUSED, const Triple *triple G_GNUC_UNUSED) {}
static void receive_nothing(Port *port G_GNUC_UNUSED, GArray *triples G_GNUC_UNUSED) {}

static void count(Port *port, const char *name, uint64_t amount) {
    Port *outer = ((InnerPort *)port)->outer;
    if (!g_str_has_prefix(name, "triples_")) {
        outer->count(outer, name, amount);
    }
}

static void yield(Port *port) {
    Port *outer = ((InnerPort *)port)->outer;
    outer->yield(outer);
}

static void bar_true(Port *port, const char *reason G_GNUC_UNUSED) {
    ((InnerPort *)port)->is_barred = true;
    yield(port);
}

static Outcome ask(const Program *program, const Strategy *strategy, Port *port) {
    InnerPort inner = {{.send = send_nothing,
                        .receive = receive_nothing,
                        .count = count,
                        .yield = yield,
                        .bar_true = bar_true,
                        .wants_proof = port->wants_proof,
                        .wants_certificate = port->wants_proof},
                       .outer = port};
    Outcome outcome = strategy->engine->search(program, strategy, &inner.port);
    g_autoptr(json_t) proof = outcome.proof;
    g_autoptr(Schedule) run = outcome.counterexample;
    g_free(outcome.invariants);
    if (outcome.verdict == VERDICT_TRUE && !inner.is_barred) {
        return (Outcome){
            .verdict = VERDICT_TRUE,
            .proof = json_pack("{ss sO?}", "strategy", strategy_name(strategy), "proof", proof)};
    }
    if (outcome.verdict == VERDICT_FALSE &&
        replay(program, run, NULL, NULL).status == REPLAY_VIOLATION) {
        return (Outcome){.verdict = VERDICT_FALSE, .counterexample = g_steal_pointer(&run)};
    }
    return (Outcome){.reason = "the safety engines found neither a proof nor a run"};
}

Outcome safety_decide(const Program *program, Port *port) {
    if (!program_can_fail(program)) {
        return (Outcome){.verdict = VERDICT_TRUE, .proof = json_object()};
    }
    port->count(port, "safety_questions", 1);
    Outcome outcome = {.verdict = VERDICT_UNKNOWN};
    for (size_t i = 0; i < G_N_ELEMENTS(ADVISERS) && outcome.verdict == VERDICT_UNKNOWN; i++) {
        g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(g_free);
        ADVISERS[i].engine->propose(program, specs);
        for (guint j = 0;
             j < MIN(specs->len, ADVISERS[i].count) && outcome.verdict == VERDICT_UNKNOWN; j++) {
            g_autofree char *spec =
                g_strconcat("engine=", ADVISERS[i].engine->name, ",", specs->pdata[j], NULL);
            Strategy strategy;
            if (strategy_parse(spec, &strategy, NULL)) {
                outcome = ask(program, &strategy, port);
            }
        }
    }
    return outcome;
}

const char *safety_check(const Program *program, const json_t *proof) {
    if (!program_can_fail(program)) {
        return NULL;
    }
    Strategy strategy;
    if (!strategy_parse(json_get_text(proof, "strategy", ""), &strategy, NULL) ||
        strategy.engine->check == NULL || !engine_takes(strategy.engine, program)) {
        return "a part of it names no strategy that can prove safety";
    }
    return strategy.engine->check(program, &strategy, json_object_get(proof, "proof"));
}
