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
    GArray *hands;    /* by worker */
    GHashTable *runs; /* a set of those that are not over */
    GQueue finished;
    double next_roll_call_s, next_limit_s;
    bool is_interrupted;
};

static Hand *hand_of(const Crew *crew, uint32_t worker) {
    g_assert(worker < crew->hands->len);
    return &g_array_index(crew->hands, Hand, worker);
}

Crew *crew_new(Network *network) {
    Crew *crew = g_new(Crew, 1);
    *crew =
        (Crew){network,      g_array_new(false, true, sizeof(Hand)), g_hash_table_new(NULL, NULL),
               G_QUEUE_INIT, clock_s() + ROLL_CALL_PERIOD_S,         INFINITY,
               false};
    g_array_set_size(crew->hands, network->seats->len);
    return crew;
}

void crew_free(Crew *crew) {
    g_array_unref(crew->hands);
    g_hash_table_unref(crew->runs);
    g_queue_clear(&crew->finished);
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

/* To be called after anything has happened to the run. */
static void attend_to(Crew *crew, Run *run) {
    double left_s = run_keep_time(run);
    crew->next_limit_s = fmin(crew->next_limit_s, clock_s() + left_s);
    if (run_is_over(run) && g_hash_table_remove(crew->runs, run)) {
        g_queue_push_tail(&crew->finished, run);
    }
}

void crew_assign(Crew *crew, Run *run, uint32_t worker) {
    g_assert(crew_state(crew, worker) == WORKER_FREE);
    *hand_of(crew, worker) = (Hand){.run = run};
    g_hash_table_add(crew->runs, run);
    run_add_worker(run, worker);
    attend_to(crew, run);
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
        attend_to(crew, run);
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
        Run *run = hand->run;
        bool leaves = message.kind == MESSAGE_FAREWELL && !run_keeps_worker(run, worker);
        run_hear(run, worker, &message);
        if (leaves) {
            run_lose_worker(run, worker); /* in case the run did not recognise it */
            hand->run = NULL;
        }
        attend_to(crew, run);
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

/* Doing this for all runs at every event would be too slow for thousands of them. */
static void attend_to_all(Crew *crew) {
    g_autoptr(GList) runs = g_hash_table_get_keys(crew->runs);
    crew->next_limit_s = INFINITY;
    for (const GList *node = runs; node != NULL; node = node->next) {
        if (crew->is_interrupted) {
            run_interrupt(node->data);
        }
        attend_to(crew, node->data);
    }
}

Run *crew_step(Crew *crew, double timeout_s) {
    if (crew->finished.length > 0) {
        return g_queue_pop_head(&crew->finished);
    }
    double due_s = fmin(crew->next_roll_call_s, crew->next_limit_s);
    Event event = crew->network->wait(crew->network, fmin(timeout_s, due_s - clock_s()));
    switch (event.kind) {
    case EVENT_FRAME: hear(crew, event.worker, event.frame); break;
    case EVENT_WORKER_LOST: lose(crew, event.worker, "has died"); break;
    case EVENT_SIGNAL: crew_interrupt(crew); break;
    case EVENT_NONE: break;
    }
    g_bytes_unref(event.frame);
    if (clock_s() >= crew->next_limit_s) {
        attend_to_all(crew);
    }
    if (clock_s() >= crew->next_roll_call_s) {
        call_roll(crew);
    }
    return g_queue_pop_head(&crew->finished);
}

void crew_interrupt(Crew *crew) {
    crew->is_interrupted = true;
    attend_to_all(crew);
}

bool crew_is_interrupted(const Crew *crew) { return crew->is_interrupted; }
