#include "worker/watch.h"

#include <math.h>

#include "cluster/launcher.h"
#include "shared/system/process.h"

static const double LOOK_PERIOD_S = 0.025;
static const double BATCH_PERIOD_S = 0.01;
static const double SHORTEST_WAIT_S = 0.001;
static const double DEFAULT_MEMORY_SHARE = 0.8;

enum {
    FROZEN_AFTER_LOOKS = 80,
    NEIGHBOUR_BATCH_BYTES = 2 * MAX_TRIPLE_BYTES,
    SEARCH_BATCH_BYTES = 8 * MAX_TRIPLE_BYTES,
};

static uint64_t memory_limit(const Shift *shift) {
    static uint64_t default_bytes;
    if (shift->memory_bytes == 0 && default_bytes == 0) {
        uint64_t machine_bytes = machine_memory_bytes();
        uint64_t granted_bytes = launcher_memory_bytes();
        default_bytes =
            (uint64_t)(DEFAULT_MEMORY_SHARE * (double)MIN(machine_bytes, granted_bytes));
    }
    return shift->memory_bytes != 0 ? shift->memory_bytes : default_bytes;
}

/* The clerk works alone, so it may use the whole limit. The searches have this worker's share
 * together, and the largest pays for an excess. */
static void limit_memory(Shift *shift) {
    Child *largest = NULL;
    uint64_t most = 0;
    uint64_t searches = 0;
    uint64_t clerk = shift->clerk != NULL ? process_memory_bytes(shift->clerk->pid) : 0;
    for (unsigned i = 0; i < shift->children->len; i++) {
        Child *child = shift->children->pdata[i];
        uint64_t bytes = child != shift->clerk ? process_memory_bytes(child->pid) : 0;
        searches += bytes;
        largest = bytes > most ? child : largest;
        most = MAX(most, bytes);
    }
    shift->peak_bytes = MAX(shift->peak_bytes, clerk + searches);
    if (clerk > memory_limit(shift)) {
        shift_fail_child(shift, shift->clerk, "out of memory", false);
    } else if (searches > memory_limit(shift) / shift->memory_sharers) {
        shift_fail_child(shift, largest, "out of memory", false);
    }
}

/* A search never waits for anything, so one that neither runs nor could run is frozen. */
static void look_for_frost(Shift *shift) {
    double cpu_s = process_cpu_s(shift->running->pid);
    bool is_alive = cpu_s != shift->progress_cpu_s || process_is_runnable(shift->running->pid);
    shift->progress_cpu_s = cpu_s;
    shift->looks_without_progress = is_alive ? 0 : shift->looks_without_progress + 1;
    if (shift->looks_without_progress == FROZEN_AFTER_LOOKS) {
        shift_fail_child(shift, shift->running, "a search was frozen", true);
    }
}

static void look(Shift *shift) {
    limit_memory(shift);
    if (shift->running != NULL) {
        look_for_frost(shift);
    }
}

/* The search goes on until the coordinator names the next, so the processor is never idle. Returns
 * the processor time that is left of the slice. */
static double report(Shift *shift, double now) {
    double cpu_s = shift->running != NULL ? process_cpu_s(shift->running->pid) : 0;
    bool is_due = shift->running != NULL && cpu_s >= shift->slice_end_cpu_s;
    if (is_due || now >= shift->next_report_s) {
        json_int_t search = shift->running != NULL ? (json_int_t)shift->running->id : -1;
        shift_tell_coordinator(shift, MESSAGE_REPORT,
                               json_pack("{sf sI sf sb}", "worker_cpu_s", shift_cpu_s(shift),
                                         "search", search, "cpu_s", cpu_s, "is_due", is_due));
        shift->next_report_s = now + shift->report_period_s;
    }
    shift->slice_end_cpu_s = is_due ? INFINITY : shift->slice_end_cpu_s;
    return shift->running != NULL ? shift->slice_end_cpu_s - cpu_s : INFINITY;
}

/* Returns the bytes sent. */
static size_t send_batch(const Shift *shift, Outlet *outlet, Link *link, uint32_t peer,
                         size_t budget) {
    if (!outlet_is_owed(outlet) || link_is_congested(link)) {
        return 0;
    }
    g_autoptr(GBytes) frame =
        message_encode(MESSAGE_TRIPLES, shift->setting.run,
                       json_pack("{so}", "triples", outlet_take_batch(outlet, budget)));
    link_send_frame(link, peer, frame);
    return g_bytes_get_size(frame);
}

static bool send_batches(Shift *shift) {
    size_t sent = 0;
    for (unsigned i = 0; i < shift->neighbours->len; i++) {
        const Neighbour *neighbour = &g_array_index(shift->neighbours, Neighbour, i);
        sent += send_batch(shift, neighbour->outlet, shift->uplink, neighbour->worker,
                           NEIGHBOUR_BATCH_BYTES);
    }
    shift->triple_bytes += sent;
    const Child *search = shift->running;
    if (search != NULL) {
        sent += send_batch(shift, search->outlet, search->link, COORDINATOR, SEARCH_BATCH_BYTES);
    }
    return sent > 0;
}

double watch_shift(Shift *shift) {
    double now = clock_s();
    if (now >= shift->next_look_s) {
        if (shift->next_look_s > 0) { /* not at once: a short run should not pay for it */
            look(shift);
        }
        shift->next_look_s = now + LOOK_PERIOD_S;
    }
    if (now >= shift->next_batch_s && send_batches(shift)) {
        shift->next_batch_s = now + BATCH_PERIOD_S;
    }
    double slice_left_s = report(shift, now);
    double next = fmin(shift->next_look_s, shift->next_report_s);
    next = shift->next_batch_s > now ? fmin(next, shift->next_batch_s) : next;
    return fmax(fmin(next - now, slice_left_s), SHORTEST_WAIT_S);
}
