#include "portfolio/graphs/transfers.h"

#include "portfolio/graphs/successors.h"

typedef struct {
    const RewriteSystem *system;
    Transfers *transfers;
    uint32_t location;
} Builder;

static void transfer_clear(void *transfer) {
    g_array_unref(((Transfer *)transfer)->shares);
    g_array_unref(((Transfer *)transfer)->barring);
}

static void add_share(Transfer *transfer, ShareKind kind, uint32_t origin, uint32_t target) {
    g_array_append_val(transfer->shares, ((Share){kind, origin, target}));
}

static void add_old_shares(Transfer *transfer, const Successor *successor, uint32_t source_count,
                           const uint32_t *targets) {
    const NestedGraph *unfolded = successor->unfolded;
    for (uint32_t node = 0; node < unfolded->count; node++) {
        uint32_t origin = unfolded->nodes[node].origin;
        if (successor->is_matched[node]) {
            add_share(transfer, SHARE_ONE, origin, targets[node]);
        }
        if (node < source_count) {
            bool has_rest = successor->stays[node] && !successor->is_matched[node];
            add_share(transfer, has_rest ? SHARE_REST : SHARE_NO_REST, origin,
                      has_rest ? targets[node] : NO_ID);
        } else if (!successor->is_matched[node] && successor->stays[node] &&
                   targets[node] != targets[origin]) { /* else it counts among the rest */
            add_share(transfer, unfolded->nodes[node].depth == 0 ? SHARE_MAYBE : SHARE_SOME, origin,
                      targets[node]);
        }
        if (successor->is_absent[node]) {
            g_array_append_val(transfer->barring, origin);
        }
    }
}

static uint32_t count_own_nodes(const RewriteRule *rule) {
    uint32_t count = 0;
    for (uint32_t node = 0; rule->no != NULL && node < rule->no->count; node++) {
        count += rule->no_is[node] == NO_ID;
    }
    return count;
}

/* Counters cannot tell whether two nodes lie in the same copy of a group. */
static bool is_match_certain(const Builder *builder, const Successor *successor) {
    const NestedGraph *source = builder->transfers->cover->pdata[builder->location];
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t node = source->count; node < successor->unfolded->count; node++) {
        uint32_t origin = successor->unfolded->nodes[node].origin;
        for (guint i = 0; successor->is_matched[node] && i < members->len; i++) {
            if (g_array_index(members, uint32_t, i) == origin) {
                return false;
            }
        }
        if (successor->is_matched[node]) {
            nested_group(source, origin, 1, members);
        }
    }
    return count_own_nodes(rewrite_rule(builder->system, successor->rule)) <= 1;
}

static bool add_transfer(const Successor *successor, void *context) {
    const Builder *builder = context;
    const GPtrArray *cover = builder->transfers->cover;
    const NestedGraph *result = successor->result;
    g_autofree uint32_t *images = ids_new(result->count);
    uint32_t to = cover_find(cover, result, builder->location, images);
    if (to == NO_ID) {
        return false;
    }
    Transfer transfer = {successor->rule,
                         builder->location,
                         to,
                         g_array_new(false, false, sizeof(Share)),
                         is_match_certain(builder, successor),
                         g_array_new(false, false, sizeof(uint32_t))};
    g_autofree uint32_t *targets = ids_new(successor->unfolded->count);
    uint32_t next = 0;
    for (uint32_t node = 0; node < successor->unfolded->count; node++) {
        targets[node] = successor->stays[node] ? images[next++] : NO_ID;
    }
    add_old_shares(&transfer, successor, ((NestedGraph *)cover->pdata[builder->location])->count,
                   targets);
    for (; next < result->count; next++) {
        add_share(&transfer, result->nodes[next].depth == 0 ? SHARE_ONE : SHARE_SOME, NO_ID,
                  images[next]);
    }
    g_array_append_val(builder->transfers->transfers, transfer);
    return true;
}

static bool is_possible(const Transfers *transfers, const Transfer *transfer) {
    const uint8_t *presence = transfers->presence[transfer->from];
    const NestedGraph *source = transfers->cover->pdata[transfer->from];
    bool is_so = presence != NULL;
    for (guint i = 0; is_so && i < transfer->shares->len; i++) {
        const Share *share = share_at(transfer, i);
        if (share->kind == SHARE_NO_REST && source->nodes[share->origin].depth == 0) {
            bool is_matched =
                i > 0 && share[-1].kind == SHARE_ONE && share[-1].origin == share->origin;
            is_so = presence[share->origin] & (is_matched ? PRESENCE_THERE : PRESENCE_MISSING);
        }
    }
    return is_so;
}

/* Says whether that is news. */
static bool arrive(Transfers *transfers, uint32_t location, const uint8_t *presence) {
    uint32_t count = ((NestedGraph *)transfers->cover->pdata[location])->count;
    bool is_news = transfers->presence[location] == NULL;
    if (is_news) {
        transfers->presence[location] = g_new0(uint8_t, count + 1);
    }
    for (uint32_t node = 0; node < count; node++) {
        uint8_t arriving = presence[node] == 0 ? PRESENCE_MISSING : presence[node];
        is_news |= (arriving & ~transfers->presence[location][node]) != 0;
        transfers->presence[location][node] |= arriving;
    }
    return is_news;
}

static bool follow(Transfers *transfers, const Transfer *transfer) {
    const NestedGraph *source = transfers->cover->pdata[transfer->from];
    const NestedGraph *destination = transfers->cover->pdata[transfer->to];
    g_autofree uint8_t *presence = g_new0(uint8_t, destination->count + 1);
    for (guint i = 0; i < transfer->shares->len; i++) {
        const Share *share = share_at(transfer, i);
        if (share->target == NO_ID) {
            continue;
        }
        bool is_kept = share->kind == SHARE_REST && source->nodes[share->origin].depth == 0;
        presence[share->target] |= share->kind == SHARE_ONE ? PRESENCE_THERE
                                   : is_kept ? transfers->presence[transfer->from][share->origin]
                                             : PRESENCE_THERE | PRESENCE_MISSING;
    }
    return arrive(transfers, transfer->to, presence);
}

static bool start(Transfers *transfers, const NestedGraph *initial) {
    g_autofree uint32_t *images = ids_new(initial->count);
    uint32_t location = cover_find(transfers->cover, initial, NO_ID, images);
    if (location == NO_ID) {
        return false;
    }
    g_autofree uint8_t *presence =
        g_new0(uint8_t, ((NestedGraph *)transfers->cover->pdata[location])->count + 1);
    for (uint32_t node = 0; node < initial->count; node++) {
        presence[images[node]] |= PRESENCE_THERE;
    }
    return arrive(transfers, location, presence);
}

/* A `no` graph is met by taking nodes for missing; this finds those that never are. */
static void drop_impossible(Transfers *transfers) {
    GArray *all = transfers->transfers;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (guint i = 0; i < all->len; i++) {
            const Transfer *transfer = &g_array_index(all, Transfer, i);
            has_changed |= is_possible(transfers, transfer) && follow(transfers, transfer);
        }
    }
    for (guint i = all->len; i-- > 0;) {
        if (!is_possible(transfers, &g_array_index(all, Transfer, i))) {
            g_array_remove_index_fast(all, i);
        }
    }
}

Transfers *transfers_new(const RewriteSystem *system, const GPtrArray *cover) {
    g_autoptr(Transfers) transfers = g_new(Transfers, 1);
    *transfers = (Transfers){cover, g_array_new(false, false, sizeof(Transfer)),
                             g_new0(uint8_t *, cover->len + 1)};
    g_array_set_clear_func(transfers->transfers, transfer_clear);
    for (Builder builder = {system, transfers, 0}; builder.location < cover->len;
         builder.location++) {
        if (!successors_visit(system, cover->pdata[builder.location], add_transfer, &builder)) {
            return NULL;
        }
    }
    if (!start(transfers, system->initial)) {
        return NULL;
    }
    drop_impossible(transfers);
    return g_steal_pointer(&transfers);
}

void transfers_free(Transfers *transfers) {
    for (guint i = 0; i < transfers->cover->len; i++) {
        g_free(transfers->presence[i]);
    }
    g_free((void *)transfers->presence);
    g_array_unref(transfers->transfers);
    g_free(transfers);
}
