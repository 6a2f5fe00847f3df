#include "portfolio/ranking/fair_system.h"

static Term changed_value(Term variable, void *context) {
    const Link *link = context;
    for (uint32_t i = 0; i < link->change_count; i++) {
        if (link->changes[i].variable == variable) {
            return link->changes[i].value;
        }
    }
    return NULL;
}

Term link_apply(const Link *link, Term term) {
    uint64_t mask = 0;
    for (uint32_t i = 0; i < link->change_count; i++) {
        mask |= link->changes[i].variable->variable_mask;
    }
    return term_substitute_within(term, mask, changed_value, (void *)link);
}

static void note_input(Term term, void *has_input) {
    *(bool *)has_input |= term->kind == TERM_VARIABLE && term->symbol.version != 0;
}

bool term_has_input(Term term) {
    bool has_input = false;
    term_walk(term, NULL, note_input, &has_input);
    return has_input;
}

Exits exits_new(uint32_t node_count, const GArray *links) {
    Exits exits = {g_new0(uint32_t, node_count + 1), g_new(uint32_t, links->len + 1)};
    for (guint i = 0; i < links->len; i++) {
        exits.starts[links_at(links, i)->from]++;
    }
    for (uint32_t node = 0; node < node_count; node++) {
        exits.starts[node + 1] += exits.starts[node];
    }
    for (guint i = links->len; i-- > 0;) {
        exits.order[--exits.starts[links_at(links, i)->from]] = i;
    }
    return exits;
}

void exits_clear(Exits *exits) {
    g_free(exits->starts);
    g_free(exits->order);
}

/* Tarjan's algorithm, with the search path in an array. */
typedef struct {
    const GArray *links;
    Exits exits;
    uint32_t *components; /* UINT32_MAX while open */
    uint32_t *arrivals;   /* from 1 */
    uint32_t *lowest;
    uint32_t *next_exit;
    uint32_t *open, *path;
    uint32_t open_count, path_length, clock, component_count;
} Tarjan;

static void arrive(Tarjan *search, uint32_t node) {
    search->arrivals[node] = search->lowest[node] = ++search->clock;
    search->components[node] = UINT32_MAX;
    search->next_exit[node] = search->exits.starts[node];
    search->open[search->open_count++] = node;
    search->path[search->path_length++] = node;
}

static void leave(Tarjan *search, uint32_t node) {
    search->path_length--;
    if (search->lowest[node] < search->arrivals[node]) {
        uint32_t parent = search->path[search->path_length - 1];
        search->lowest[parent] = MIN(search->lowest[parent], search->lowest[node]);
        return;
    }
    while (search->components[node] == UINT32_MAX) {
        search->components[search->open[--search->open_count]] = search->component_count;
    }
    search->component_count++;
}

static void advance(Tarjan *search) {
    uint32_t node = search->path[search->path_length - 1];
    if (search->next_exit[node] == search->exits.starts[node + 1]) {
        leave(search, node);
        return;
    }
    uint32_t target = links_at(search->links, search->exits.order[search->next_exit[node]++])->to;
    if (search->arrivals[target] == 0) {
        arrive(search, target);
    } else if (search->components[target] == UINT32_MAX) {
        search->lowest[node] = MIN(search->lowest[node], search->arrivals[target]);
    }
}

uint32_t *links_components(uint32_t node_count, const GArray *links) {
    size_t size = node_count;
    g_autofree uint32_t *memory = g_new0(uint32_t, 5 * size);
    Tarjan search = {.links = links,
                     .exits = exits_new(node_count, links),
                     .components = g_new(uint32_t, size),
                     .arrivals = memory,
                     .lowest = memory + size,
                     .next_exit = memory + 2 * size,
                     .open = memory + 3 * size,
                     .path = memory + 4 * size};
    for (uint32_t root = 0; root < node_count; root++) {
        if (search.arrivals[root] == 0) {
            arrive(&search, root);
        }
        while (search.path_length > 0) {
            advance(&search);
        }
    }
    exits_clear(&search.exits);
    return search.components;
}

uint32_t *links_distances(uint32_t node_count, const GArray *links, const bool *is_goal) {
    g_autoptr(GArray) reversed = g_array_sized_new(false, false, sizeof(Link), links->len);
    for (guint i = 0; i < links->len; i++) {
        Link link = {.from = links_at(links, i)->to, .to = links_at(links, i)->from};
        g_array_append_val(reversed, link);
    }
    g_auto(Exits) entries = exits_new(node_count, reversed);
    g_autofree uint32_t *queue = g_new(uint32_t, node_count);
    uint32_t *distances = g_new(uint32_t, node_count);
    uint32_t count = 0;
    for (uint32_t node = 0; node < node_count; node++) {
        distances[node] = is_goal[node] ? 0 : UINT32_MAX;
        if (is_goal[node]) {
            queue[count++] = node;
        }
    }
    for (uint32_t next = 0; next < count; next++) {
        uint32_t node = queue[next];
        for (uint32_t i = entries.starts[node]; i < entries.starts[node + 1]; i++) {
            uint32_t source = links_at(reversed, entries.order[i])->to;
            if (distances[source] == UINT32_MAX) {
                distances[source] = distances[node] + 1;
                queue[count++] = source;
            }
        }
    }
    return distances;
}
