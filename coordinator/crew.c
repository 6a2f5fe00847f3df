#include "coordinator/crew.h"

#include <math.h>

#include "shared/system/process.h"

/* Silence is counted in roll calls, not in seconds, so a pause of the whole job loses nobody. */
static const double ROLL_CALL_PERIOD_S = 0.25;
enum { SILENT_CALLS_AT_WORK = 40, SILENT_CALLS_AT_LEAVE = 12 };

typedef struct {
    Run *run; /* NULL if it is free or lost */
    bool is_lost;
    unsigned silent_calls;
} Hand;

struct Crew {
    Network *network;
    GArray *hands; /* by worker */
    GPtrArray *runs;
    double next_roll_call_s;
    bool is_interrupted;
};

static Hand *hand_of(const Crew *crew, uint32_t worker) {
    g_assert(worker < crew->hands->len);
    return &g_array_index(crew->hands, Hand, worker);
}

Crew *crew_new(Network *network) {
    Crew *crew = g_new(Crew, 1);
    *crew = (Crew){network, g_array_new(false, true, sizeof(Hand)), g_ptr_array_new(),
                   clock_s() + ROLL_CALL_PERIOD_S, false};
    g_array_set_size(crew->hands, network->seats->len);
    return crew;
}

void crew_free(Crew *crew) {
    g_array_unref(crew->hands);
    g_ptr_array_unref(crew->runs);
    g_free(crew);
}

void crew_place(Crew *crew) {
    const GArray *seats = crew->network->seats;
    g_array_set_size(crew->hands, seats->len);
    for (uint32_t worker = 0; worker < seats->len; worker++) {
        const Seat *seat = &g_array_index(seats, Seat, worker);
        g_autoptr(GBytes) frame = message_encode(
            MESSAGE_PLACE, 0,
            json_pack("{si si}", "index", (int)seat->index, "count", (int)seat->count));
        crew->network->send(crew->network, worker, frame);
    }
}

WorkerState crew_state(const Crew *crew, uint32_t worker) {
    const Hand *hand = hand_of(crew, worker);
    if (hand->is_lost) {
        return WORKER_LOST;
    }
    return hand->run != NULL ? WORKER_BUSY : WORKER_FREE;
}

void crew_assign(Crew *crew, Run *run, uint32_t worker) {
    g_assert(crew_state(crew, worker) == WORKER_FREE);
    *hand_of(crew, worker) = (Hand){.run = run};
    if (!g_ptr_array_find(crew->runs, run, NULL)) {
        g_ptr_array_add(crew->runs, run);
    }
    run_add_worker(run, worker);
}

static void lose(Crew *crew, uint32_t worker, const char *cause) {
    Hand *hand = hand_of(crew, worker);
    if (hand->is_lost) {
        return;
    }
    (void)fprintf(stderr, "facet: worker %u on %s %s; going on without it\n", worker,
                  g_array_index(crew->network->seats, Seat, worker).host, cause);
    Run *run = hand->run;
    *hand = (Hand){.is_lost = true};
    if (run != NULL) {
        run_lose_worker(run, worker);
    }
}

/* A frame that cannot be read may have been an outcome, for which we would wait for ever. */
static void hear(Crew *crew, uint32_t worker, GBytes *frame) {
    Hand *hand = hand_of(crew, worker);
    g_auto(Message) message = {0};
    hand->silent_calls = 0;
    if (!message_decode(frame, &message)) {
        lose(crew, worker, "sent a malformed frame");
    } else if (hand->run != NULL) {
        run_hear(hand->run, worker, &message);
        if (message.kind == MESSAGE_FAREWELL) {
            run_lose_worker(hand->run, worker); /* in case the run did not recognise it */
            hand->run = NULL;
        }
    }
}

static void call_roll(Crew *crew) {
    for (uint32_t worker = 0; worker < crew->hands->len; worker++) {
        Hand *hand = hand_of(crew, worker);
        if (hand->run != NULL &&
            ++hand->silent_calls >
                (run_is_concluded(hand->run) ? SILENT_CALLS_AT_LEAVE : SILENT_CALLS_AT_WORK)) {
            lose(crew, worker, "is silent");
        }
    }
    crew->next_roll_call_s = clock_s() + ROLL_CALL_PERIOD_S;
}

static Run *take_finished_run(Crew *crew) {
    for (unsigned i = 0; i < crew->runs->len; i++) {
        if (run_is_over(crew->runs->pdata[i])) {
            return g_ptr_array_remove_index(crew->runs, i);
        }
    }
    return NULL;
}

Run *crew_step(Crew *crew, double timeout_s) {
    for (unsigned i = 0; i < crew->runs->len; i++) {
        Run *run = crew->runs->pdata[i];
        timeout_s = run_is_over(run) ? 0 : fmin(timeout_s, run_keep_time(run));
    }
    Event event =
        crew->network->wait(crew->network, fmin(timeout_s, crew->next_roll_call_s - clock_s()));
    switch (event.kind) {
    case EVENT_FRAME: hear(crew, event.worker, event.frame); break;
    case EVENT_WORKER_LOST: lose(crew, event.worker, "has died"); break;
    case EVENT_SIGNAL: crew_interrupt(crew); break;
    case EVENT_NONE: break;
    }
    g_bytes_unref(event.frame);
    if (clock_s() >= crew->next_roll_call_s) {
        call_roll(crew);
    }
    return take_finished_run(crew);
}

void crew_interrupt(Crew *crew) {
    crew->is_interrupted = true;
    for (unsigned i = 0; i < crew->runs->len; i++) {
        run_interrupt(crew->runs->pdata[i]);
    }
}

bool crew_is_interrupted(const Crew *crew) { return crew->is_interrupted; }

const GPtrArray *crew_runs(const Crew *crew) { return crew->runs; }
