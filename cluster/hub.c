#include "cluster/hub.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cluster/launcher.h"
#include "cluster/ranks.h"
#include "cluster/topology.h"
#include "shared/system/process.h"

/* MPI cannot wake us, so we look: often after traffic, and less often as it stays quiet. */
static const double SHORTEST_NAP_S = 50e-6;
static const double LONGEST_NAP_S = 4e-3;
static const double NAP_GROWTH = 1.25;

/* How long to wait for other ranks at the end. The coordinator's runs out first, since it has the
 * status that the job should end with. */
static const double COORDINATOR_PATIENCE_S = 5;
static const double RANK_PATIENCE_S = 15;

enum { MAX_PARCELS_AT_ONCE = 256 };

typedef enum { TAG_FROM_COORDINATOR, TAG_TO_COORDINATOR, TAG_TO_WORKER, TAG_LOST, TAG_QUIT } Tag;

typedef struct {
    pid_t pid;
    Link *link; /* NULL once it is lost */
} LocalWorker;

typedef struct {
    Network network;
    WorkerMain worker_main;
    GArray *locals;             /* LocalWorker, with the addresses from `rank` */
    const Transport *transport; /* NULL in a lone run */
    uint32_t rank, rank_count;
    int signals;
    GQueue events; /* Event */
    double nap_s;
    bool must_quit;
} Hub;

static LocalWorker *local_at(const Hub *hub, uint32_t address) {
    uint32_t index = address - hub->rank;
    return index < hub->locals->len ? &g_array_index(hub->locals, LocalWorker, index) : NULL;
}

static void post(Hub *hub, Event event) {
    g_queue_push_tail(&hub->events, g_memdup2(&event, sizeof event));
}

static void send_parcel(Hub *hub, uint32_t rank, Tag tag, GBytes *frame) {
    GBytes *own = frame != NULL ? g_bytes_ref(frame) : g_bytes_new(NULL, 0);
    hub->transport->send(&(Parcel){rank, tag, (void *)g_bytes_get_data(own, NULL),
                                   g_bytes_get_size(own), (GDestroyNotify)g_bytes_unref, own});
    hub->nap_s = SHORTEST_NAP_S;
}

/* Workers send each other only triples, which are dropped where the way is congested. */
static void route(Hub *hub, uint32_t from, uint32_t to, GBytes *frame) {
    const LocalWorker *local = to == COORDINATOR ? NULL : local_at(hub, to);
    if (to == COORDINATOR && hub->rank == 0) {
        post(hub, (Event){EVENT_FRAME, from, g_bytes_ref(frame)});
    } else if (to == COORDINATOR) {
        send_parcel(hub, 0, TAG_TO_COORDINATOR, frame);
    } else if (local != NULL) {
        if (local->link != NULL && (from == COORDINATOR || !link_is_congested(local->link))) {
            link_send_frame(local->link, from, frame);
        }
    } else if (to < hub->rank_count && from == COORDINATOR) {
        send_parcel(hub, to, TAG_FROM_COORDINATOR, frame);
    } else if (to < hub->rank_count && hub->transport->backlog(to) <= CONGESTION_BYTES) {
        send_parcel(hub, to, TAG_TO_WORKER, frame);
    }
}

static void serve_local(Hub *hub, uint32_t address) {
    LocalWorker *local = local_at(hub, address);
    link_pump(local->link);
    uint32_t to = 0;
    for (GBytes *frame = NULL; (frame = link_take(local->link, &to)) != NULL;) {
        route(hub, address, to, frame);
        g_bytes_unref(frame);
    }
    if (link_is_closed(local->link)) {
        g_clear_pointer(&local->link, link_free);
        if (hub->rank == 0) {
            post(hub, (Event){EVENT_WORKER_LOST, address, NULL});
        } else {
            send_parcel(hub, 0, TAG_LOST, NULL);
        }
    }
}

static void serve_transport(Hub *hub) {
    hub->nap_s = fmin(hub->nap_s * NAP_GROWTH, LONGEST_NAP_S);
    Parcel parcel;
    for (unsigned i = 0; i < MAX_PARCELS_AT_ONCE && hub->transport->receive(&parcel); i++) {
        g_autoptr(GBytes) frame =
            g_bytes_new_with_free_func(parcel.bytes, parcel.size, parcel.release, parcel.owner);
        switch (parcel.tag) {
        case TAG_FROM_COORDINATOR: route(hub, COORDINATOR, hub->rank, frame); break;
        case TAG_TO_COORDINATOR: route(hub, parcel.rank, COORDINATOR, frame); break;
        case TAG_TO_WORKER: route(hub, parcel.rank, hub->rank, frame); break;
        case TAG_LOST: post(hub, (Event){EVENT_WORKER_LOST, parcel.rank, NULL}); break;
        case TAG_QUIT: hub->must_quit = true; break;
        }
        hub->nap_s = SHORTEST_NAP_S;
    }
}

static void serve(Hub *hub, double timeout_s) {
    uint32_t count = hub->locals->len;
    g_autofree struct pollfd *requests = g_new(struct pollfd, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const Link *link = local_at(hub, hub->rank + i)->link;
        requests[i] = link != NULL ? link_poll_request(link) : (struct pollfd){.fd = -1};
    }
    requests[count] = (struct pollfd){hub->signals, POLLIN, 0};
    poll_for(requests, count + 1, hub->transport != NULL ? fmin(timeout_s, hub->nap_s) : timeout_s);
    struct signalfd_siginfo signal;
    if (requests[count].revents != 0 && read(hub->signals, &signal, sizeof signal) > 0) {
        post(hub, (Event){.kind = EVENT_SIGNAL});
    }
    for (uint32_t i = 0; i < count; i++) {
        if (requests[i].revents != 0) {
            serve_local(hub, hub->rank + i);
        }
    }
    if (hub->transport != NULL) {
        serve_transport(hub);
    }
}

static Event wait_for_event(Network *network, double timeout_s) {
    Hub *hub = (Hub *)network;
    double deadline = clock_s() + timeout_s;
    while (hub->events.length == 0 && !hub->must_quit) {
        serve(hub, deadline - clock_s());
        if (clock_s() >= deadline) {
            break;
        }
    }
    g_autofree Event *event = g_queue_pop_head(&hub->events);
    return event != NULL ? *event : (Event){.kind = EVENT_NONE};
}

static void send_to_worker(Network *network, uint32_t worker, GBytes *frame) {
    route((Hub *)network, COORDINATOR, worker, frame);
}

static bool start_worker(Hub *hub) {
    int socket = -1;
    pid_t pid = process_fork(&socket);
    if (pid == 0) {
        process_ask_for_prompt_turns();
        hub->worker_main(link_new(socket));
        _exit(EXIT_SUCCESS);
    }
    if (pid > 0) {
        g_array_append_vals(hub->locals, &(LocalWorker){pid, link_new(socket)}, 1);
    }
    return pid > 0;
}

/* Children inherit the mask, so a Ctrl-C to the whole group leaves it to us to end them. Slurm can
 * send SIGUSR1 before a time limit. */
static int catch_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGUSR1);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaddset(&signals, SIGHUP);
    }
    sigprocmask(SIG_BLOCK, &signals, NULL);
    (void)signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would reap children for us */
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void seat_locals(Hub *hub) {
    unsigned count = hub->locals->len;
    g_array_set_size(hub->network.seats, 0);
    for (unsigned i = 0; i < count; i++) {
        Seat seat = {g_intern_string(launcher_host()), count, i, count};
        g_array_append_val(hub->network.seats, seat);
    }
}

/* After a signal, the coordinator has had it too, and will soon end the job; or it is dead. */
G_NORETURN static void serve_as_rank(Hub *hub) {
    double deadline = INFINITY;
    while (!hub->must_quit) {
        if (wait_for_event(&hub->network, deadline - clock_s()).kind == EVENT_SIGNAL) {
            deadline = fmin(deadline, clock_s() + RANK_PATIENCE_S);
        } else if (clock_s() >= deadline) {
            _exit(EXIT_FAILURE);
        }
    }
    hub_close(&hub->network, EXIT_FAILURE);
    exit(EXIT_SUCCESS);
}

Network *hub_open(WorkerMain worker_main, GError **error) {
    Hub *hub = g_new(Hub, 1);
    *hub =
        (Hub){.network = {g_array_new(false, false, sizeof(Seat)), send_to_worker, wait_for_event},
              .worker_main = worker_main,
              .locals = g_array_new(false, false, sizeof(LocalWorker)),
              .signals = catch_signals(),
              .nap_s = SHORTEST_NAP_S};
    process_ask_for_prompt_turns();
    /* Before MPI starts: some interconnects do not survive a fork. */
    if (!start_worker(hub)) {
        g_set_error(error, HUB_ERROR, 0, "cannot start a worker: %s", g_strerror(errno));
    } else if (!launcher_is_present()) {
        seat_locals(hub);
        return &hub->network;
    } else if ((hub->transport = ranks_load_transport(error)) != NULL) {
        hub->rank_count = ranks_start(hub->transport, &hub->rank, hub->network.seats);
        if (hub->rank != 0) {
            serve_as_rank(hub);
        }
        return &hub->network;
    }
    hub_close(&hub->network, EXIT_FAILURE);
    return NULL;
}

void hub_populate(Network *network, unsigned count) {
    Hub *hub = (Hub *)network;
    if (hub->transport != NULL || count == 1) {
        return;
    }
    unsigned cores = topology_core_count(); /* discovered once, for all further workers */
    while (hub->locals->len < (count != 0 ? count : cores)) {
        if (!start_worker(hub)) {
            g_printerr("facet: going on with %u workers: %s\n", hub->locals->len,
                       g_strerror(errno));
            break;
        }
    }
    seat_locals(hub);
}

static void free_event(void *event) {
    g_bytes_unref(((Event *)event)->frame);
    g_free(event);
}

void hub_close(Network *network, int status) {
    Hub *hub = (Hub *)network;
    (void)fflush(NULL);
    for (uint32_t rank = 1; hub->rank == 0 && rank < hub->rank_count; rank++) {
        send_parcel(hub, rank, TAG_QUIT, NULL);
    }
    for (uint32_t i = 0; i < hub->locals->len; i++) {
        kill(local_at(hub, hub->rank + i)->pid, SIGKILL); /* all at once, to end side by side */
    }
    for (uint32_t i = 0; i < hub->locals->len; i++) {
        LocalWorker *local = local_at(hub, hub->rank + i);
        process_end(local->pid, NULL);
        g_clear_pointer(&local->link, link_free);
    }
    if (hub->transport != NULL) {
        hub->transport->finish(hub->rank == 0 ? COORDINATOR_PATIENCE_S : RANK_PATIENCE_S, status);
    }
    close(hub->signals);
    g_queue_clear_full(&hub->events, free_event);
    g_array_unref(hub->locals);
    g_array_unref(network->seats);
    g_free(hub);
}
