/* A search depth first, in which a graph retires as soon as a new one includes it. */
#include "portfolio/graphs/cover.h"

#include "portfolio/graphs/successors.h"
#include "portfolio/graphs/widening.h"
#include "shared/rewriting/inclusion.h"

/* The limits grow with `room`. Nodes that never become groups are the sign of a growing path. */
enum { GRAPHS_PER_ROOM = 60, ROOM_PER_SINGLE_NODE = 8 };

typedef struct Entry {
    NestedGraph *graph;
    const struct Entry *parent;
    bool is_retired;
    bool has_grown; /* it includes one of its ancestors */
} Entry;

typedef struct {
    Widening widening;
    uint32_t max_nodes, max_single_nodes, max_graphs;
    GPtrArray *entries; /* all, to free them */
    GPtrArray *active;
    GPtrArray *pending;
    const Entry *current;
    bool is_too_large;
} Search;

static void entry_free(void *entry) {
    nested_free(((Entry *)entry)->graph);
    g_free(entry);
}

static bool is_covered(const Search *search, const NestedGraph *graph) {
    if (search->current != NULL && nested_includes(search->current->graph, graph, NO_ID, NULL)) {
        return true;
    }
    for (guint i = search->active->len; i-- > 0;) {
        const Entry *entry = search->active->pdata[i];
        if (entry != search->current && nested_includes(entry->graph, graph, NO_ID, NULL)) {
            return true;
        }
    }
    return false;
}

static void widen_against(const Search *search, Entry *entry, const Entry *smaller) {
    if (search->widening == WIDEN_PATIENT && !smaller->has_grown) {
        entry->has_grown |= nested_includes(entry->graph, smaller->graph, NO_ID, NULL);
        return;
    }
    NestedGraph *wider = nested_widen(entry->graph, smaller->graph);
    if (wider != NULL) {
        nested_free(entry->graph);
        entry->graph = wider;
    }
}

static void retire_included(Search *search, const Entry *larger) {
    for (guint i = search->active->len; i-- > 0;) {
        Entry *entry = search->active->pdata[i];
        if (nested_includes(larger->graph, entry->graph, NO_ID, NULL)) {
            entry->is_retired = true;
            g_ptr_array_remove_index(search->active, i);
        }
    }
}

static uint32_t count_single_nodes(const NestedGraph *graph) {
    uint32_t count = 0;
    for (uint32_t node = 0; node < graph->count; node++) {
        count += graph->nodes[node].depth == 0;
    }
    return count;
}

static void add_graph(Search *search, const NestedGraph *graph) {
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.graph = nested_fold(graph), .parent = search->current};
    for (const Entry *ancestor = entry->parent; ancestor != NULL; ancestor = ancestor->parent) {
        widen_against(search, entry, ancestor);
    }
    for (guint i = 0; search->widening == WIDEN_ANY && i < search->active->len; i++) {
        widen_against(search, entry, search->active->pdata[i]);
    }
    retire_included(search, entry);
    g_ptr_array_add(search->entries, entry);
    g_ptr_array_add(search->active, entry);
    g_ptr_array_add(search->pending, entry);
    search->is_too_large |= search->entries->len > search->max_graphs ||
                            entry->graph->count > search->max_nodes ||
                            count_single_nodes(entry->graph) > search->max_single_nodes ||
                            nested_depth(entry->graph) > MAX_NESTING;
}

static bool add_successor(const Successor *successor, void *context) {
    Search *search = context;
    if (!is_covered(search, successor->result)) {
        add_graph(search, successor->result);
    }
    return !search->current->is_retired && !search->is_too_large;
}

GPtrArray *cover_compute(const RewriteSystem *system, Widening widening, uint32_t room) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    Search search = {.widening = widening,
                     .max_nodes = system->initial->count + room,
                     .max_single_nodes = system->initial->count + (room / ROOM_PER_SINGLE_NODE),
                     .max_graphs = room * GRAPHS_PER_ROOM,
                     .entries = entries,
                     .active = active,
                     .pending = pending};
    add_graph(&search, system->initial);
    while (pending->len > 0 && !search.is_too_large) {
        search.current = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!search.current->is_retired) {
            successors_visit(system, search.current->graph, add_successor, &search);
        }
    }
    if (search.is_too_large) {
        return NULL;
    }
    GPtrArray *cover = g_ptr_array_new_with_free_func((GDestroyNotify)nested_free);
    for (guint i = 0; i < active->len; i++) {
        g_ptr_array_add(cover, g_steal_pointer(&((Entry *)active->pdata[i])->graph));
    }
    return cover;
}

uint32_t cover_find(const GPtrArray *cover, const NestedGraph *graph, uint32_t preferred,
                    uint32_t *images) {
    if (preferred != NO_ID && nested_includes(cover->pdata[preferred], graph, NO_ID, images)) {
        return preferred;
    }
    for (uint32_t index = 0; index < cover->len; index++) {
        if (index != preferred && nested_includes(cover->pdata[index], graph, NO_ID, images)) {
            return index;
        }
    }
    return NO_ID;
}
