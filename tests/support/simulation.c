#include "tests/support/simulation.h"

#include <math.h>

#include "coordinator/conclusion.h"

void simulation_post(Simulation *simulation, Event event) {
    simulation->bytes_up += event.frame != NULL ? g_bytes_get_size(event.frame) : 0;
    g_queue_push_tail(&simulation->events, g_memdup2(&event, sizeof event));
}

void simulation_say(Simulation *simulation, uint32_t worker, MessageKind kind, json_t *body) {
    simulation_post(simulation,
                    (Event){EVENT_FRAME, worker, message_encode(kind, simulation->run, body)});
}

void simulation_answer(Simulation *simulation, uint32_t worker, const json_t *turn,
                       MessageKind kind, json_t *body) {
    json_object_set(body, "search", json_object_get(turn, "search"));
    simulation_say(simulation, worker, kind, body);
}

static json_t *prepared(const Simulation *simulation) {
    g_autofree char *program = g_strnfill(simulation->program_bytes, 'p');
    return json_pack("{ss s[s] so}", "program", program, "strategies", simulation->proposal,
                     "if_proved", conclusion_true(""));
}

static void deliver(Network *network, uint32_t worker, GBytes *frame) {
    Simulation *simulation = (Simulation *)network;
    g_auto(Message) message = {0};
    if (!message_decode(frame, &message)) {
        g_error("the coordinator sent a malformed frame");
    }
    simulation->bytes_down += g_bytes_get_size(frame);
    simulation->received[message.kind]++;
    switch (message.kind) {
    case MESSAGE_JOIN: simulation->run = message.run; break;
    case MESSAGE_PREPARE:
        simulation_say(simulation, worker, MESSAGE_PREPARED, prepared(simulation));
        break;
    case MESSAGE_TURN: simulation->script(simulation, worker, message.body); break;
    case MESSAGE_LEAVE: simulation_say(simulation, worker, MESSAGE_FAREWELL, NULL); break;
    case MESSAGE_JUDGE:
        simulation_say(simulation, worker, MESSAGE_CONCLUSION,
                       simulation->rejects_claims ? json_pack("{ss}", "rejection", "no run")
                                                  : conclusion_false(PROPERTY_UNREACH_CALL, ""));
        break;
    default: break;
    }
}

static Event next_event(Network *network, double timeout_s G_GNUC_UNUSED) {
    g_autofree Event *event = g_queue_pop_head(&((Simulation *)network)->events);
    return event != NULL ? *event : (Event){.kind = EVENT_SIGNAL};
}

json_t *simulate(Simulation *simulation, unsigned workers, unsigned workers_per_host,
                 char *const *arguments) {
    g_autoptr(GArray) seats = g_array_new(false, false, sizeof(Seat));
    for (unsigned i = 0; i < workers; i++) {
        g_autofree char *host = g_strdup_printf("node%u", i / workers_per_host);
        Seat seat = {g_intern_string(host), workers_per_host, i % workers_per_host,
                     workers_per_host};
        g_array_append_val(seats, seat);
    }
    simulation->network = (Network){seats, deliver, next_event};
    g_autoptr(Options) options = options_new();
    if (!options_parse(options, COMMAND_VERIFY, arguments, NULL)) {
        g_error("bad arguments for a simulation");
    }
    g_autoptr(Crew) crew = crew_new(&simulation->network);
    g_autoptr(Run) run = run_new(&simulation->network, COMMAND_VERIFY, options, arguments);
    crew_place(crew);
    for (uint32_t worker = 0; worker < workers; worker++) {
        crew_assign(crew, run, worker);
    }
    while (crew_step(crew, INFINITY) == NULL) {
    }
    while (simulation->events.length > 0) {
        g_bytes_unref(next_event(&simulation->network, 0).frame);
    }
    return run_figures(run);
}
