#include "worker/worker.h"

#include <math.h>
#include <sys/prctl.h>

#include "cluster/topology.h"
#include "worker/watch.h"

typedef struct {
    Link *uplink;
    ClerkMain clerk_main;
    json_t *place; /* NULL until we are pinned */
    Shift *shift;  /* NULL between runs */
} Worker;

enum { MAX_SEATS = 1 << 20 };

static void pin(Worker *worker, const json_t *body) {
    json_int_t index = json_get_integer(body, "index");
    json_int_t count = json_get_integer(body, "count");
    if (worker->place == NULL && 0 <= index && index < count && count <= MAX_SEATS) {
        worker->place = topology_pin((unsigned)index, (unsigned)count);
    }
}

static void leave(Worker *worker) {
    uint32_t run = worker->shift->setting.run;
    json_t *account = shift_end(g_steal_pointer(&worker->shift));
    json_object_update(account, worker->place);
    link_send(worker->uplink, COORDINATOR, MESSAGE_FAREWELL, run, account);
}

static void add_neighbour(Shift *shift, const json_t *body) {
    Neighbour neighbour = {(uint32_t)json_get_integer(body, "worker"),
                           exchange_open(shift->exchange)};
    g_array_append_val(shift->neighbours, neighbour);
}

static void take_triples(Shift *shift, uint32_t sender, const json_t *body) {
    const Outlet *source = NULL;
    for (unsigned i = 0; i < shift->neighbours->len; i++) {
        const Neighbour *neighbour = &g_array_index(shift->neighbours, Neighbour, i);
        source = neighbour->worker == sender ? neighbour->outlet : source;
    }
    shift->triples_received +=
        exchange_add(shift->exchange, json_object_get(body, "triples"), source);
}

static void drop(Shift *shift, const json_t *body) {
    Child *search = shift_find_search(shift, (uint32_t)json_get_integer(body, "search"));
    if (search != NULL) {
        shift_end_child(shift, search, "dropped");
    }
}

static void obey(Worker *worker, const Message *message, GBytes *frame) {
    Shift *shift = worker->shift;
    switch (message->kind) {
    case MESSAGE_NEIGHBOUR: add_neighbour(shift, message->body); break;
    case MESSAGE_PREPARE: shift_start_clerk(shift, worker->clerk_main, message->body); break;
    case MESSAGE_JUDGE:
        if (shift->clerk != NULL) {
            link_send_frame(shift->clerk->link, COORDINATOR, frame);
        }
        break;
    case MESSAGE_PROGRAM:
        json_decref(shift->program);
        shift->program = json_incref(json_object_get(message->body, "program"));
        break;
    case MESSAGE_TURN: shift_take_turn(shift, message->body); break;
    case MESSAGE_DROP: drop(shift, message->body); break;
    case MESSAGE_LEAVE: leave(worker); break;
    default: break;
    }
}

/* Returns false if an order cannot be read. The worker then ends, and its work is dealt again. */
static bool hear(Worker *worker, uint32_t sender, GBytes *frame) {
    g_auto(Message) message = {0};
    if (!message_decode(frame, &message)) {
        return sender != COORDINATOR;
    }
    bool is_for_shift = worker->shift != NULL && worker->shift->setting.run == message.run;
    if (sender != COORDINATOR) {
        if (is_for_shift && message.kind == MESSAGE_TRIPLES) {
            take_triples(worker->shift, sender, message.body);
        }
    } else if (message.kind == MESSAGE_PLACE) {
        pin(worker, message.body);
    } else if (message.kind == MESSAGE_JOIN && worker->shift == NULL) {
        worker->shift = shift_new(worker->uplink, message.run, message.body);
    } else if (is_for_shift) {
        obey(worker, &message, frame);
    }
    return true;
}

static bool serve_uplink(Worker *worker) {
    link_pump(worker->uplink);
    for (;;) {
        uint32_t sender = 0;
        g_autoptr(GBytes) frame = link_take(worker->uplink, &sender);
        if (frame == NULL) {
            return !link_is_closed(worker->uplink);
        }
        if (!hear(worker, sender, frame)) {
            return false;
        }
    }
}

static bool serve_once(Worker *worker) {
    Shift *shift = worker->shift;
    double timeout_s = shift != NULL ? watch_shift(shift) : INFINITY;
    unsigned count = shift != NULL ? shift->children->len : 0;
    g_autofree struct pollfd *requests = g_new(struct pollfd, count + 1);
    for (unsigned i = 0; i < count; i++) {
        requests[i] = link_poll_request(((Child *)shift->children->pdata[i])->link);
    }
    requests[count] = link_poll_request(worker->uplink);
    poll_for(requests, count + 1, timeout_s);
    for (unsigned i = count; i-- > 0;) { /* backwards, since a child that ends is removed */
        if (requests[i].revents != 0) {
            shift_serve_child(shift, shift->children->pdata[i]);
        }
    }
    return requests[count].revents == 0 || serve_uplink(worker);
}

void worker_serve(Link *uplink, ClerkMain clerk_main) {
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* to wait for the compiler of a clerk that we kill */
    Worker worker = {.uplink = uplink, .clerk_main = clerk_main};
    while (serve_once(&worker)) {
    }
    if (worker.shift != NULL) {
        json_decref(shift_end(worker.shift));
    }
    json_decref(worker.place);
}
