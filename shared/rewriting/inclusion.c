/* A search for an induced embedding of the inner graph into an unfolding of the outer one.
 *
 * One copy of each inner group is placed, and only in copies of outer groups that are made for it.
 * Further copies can then be placed in the same way, and have no edges to one another. For the same
 * reason the groups at one level do not constrain each other, and are placed one by one. */
#include "shared/rewriting/inclusion.h"

enum { MAX_WORK = 400000 };

/* A copy of an outer group, inside another copy. Copy 0 is the whole graph. */
typedef struct {
    uint32_t parent;
    uint32_t group;
} Copy;

typedef struct {
    uint32_t inner, outer;
    uint32_t copies[MAX_NESTING + 2]; /* by level */
} Placement;

typedef struct {
    const NestedGraph *outer, *inner;
    uint32_t avoided;
    uint32_t *images;
    uint32_t *outer_groups[MAX_NESTING + 2]; /* by level and node, made when first needed */
    GArray *copies;                          /* Copy */
    Placement *placed;
    uint32_t placed_count;
    unsigned work;
} Search;

/* The members of one inner group, of which those at its own level come first. */
typedef struct {
    const uint32_t *members;
    uint32_t count, own_count;
    uint32_t level;
    uint32_t first_copy; /* the first that is made for this group */
} Scope;

static uint32_t outer_group(Search *search, uint32_t level, uint32_t node) {
    if (search->outer_groups[level] == NULL) {
        search->outer_groups[level] = g_new0(uint32_t, search->outer->count);
    }
    uint32_t *groups = search->outer_groups[level];
    if (groups[node] == 0) {
        g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
        nested_group(search->outer, node, level, members);
        for (guint i = 0; i < members->len; i++) {
            groups[g_array_index(members, uint32_t, i)] = node + 1;
        }
    }
    return groups[node];
}

/* With `is_complete` false the copies are not chosen yet, so a missing edge may still come about.
 */
static bool agrees_with(const Search *search, const Placement *new, const Placement *old,
                        bool is_complete) {
    const NestedGraph *outer = search->outer;
    uint32_t level = MIN(outer->nodes[new->outer].depth, outer->nodes[old->outer].depth);
    bool are_together =
        level == 0 || (is_complete ? new->copies[level] == old->copies[level]
                                   : nested_are_adjacent(search->inner, new->inner, old->inner));
    if (!are_together) {
        return !nested_are_adjacent(search->inner, new->inner, old->inner);
    }
    return new->outer != old->outer &&
           *nested_edges(outer, new->outer, old->outer) ==
               *nested_edges(search->inner, new->inner, old->inner) &&
           *nested_edges(outer, old->outer, new->outer) ==
               *nested_edges(search->inner, old->inner, new->inner);
}

static bool agrees(const Search *search, const Placement *placement, bool is_complete) {
    for (uint32_t i = search->placed_count; i-- > 0;) {
        if (!agrees_with(search, placement, &search->placed[i], is_complete)) {
            return false;
        }
    }
    return true;
}

static bool place_from(Search *search, const Scope *scope, uint32_t index);

static bool try_placement(Search *search, const Scope *scope, uint32_t index,
                          const Placement *placement) {
    uint32_t depth = search->outer->nodes[placement->outer].depth;
    if (placement->copies[depth] < scope->first_copy || !agrees(search, placement, true)) {
        return false;
    }
    search->placed[search->placed_count++] = *placement;
    bool is_placed = place_from(search, scope, index + 1);
    search->placed_count--;
    if (is_placed && search->images != NULL) {
        search->images[placement->inner] = placement->outer;
    }
    return is_placed;
}

static bool choose_copies(Search *search, const Scope *scope, uint32_t index, Placement placement,
                          uint32_t level) {
    if (level > search->outer->nodes[placement.outer].depth) {
        return try_placement(search, scope, index, &placement);
    }
    Copy wanted = {placement.copies[level - 1], outer_group(search, level, placement.outer)};
    uint32_t count = search->copies->len;
    g_array_append_val(search->copies, wanted);
    bool is_placed = false;
    for (uint32_t id = count; id > 0 && !is_placed; id--) {
        Copy copy = g_array_index(search->copies, Copy, id);
        if (copy.parent == wanted.parent && copy.group == wanted.group) {
            placement.copies[level] = id;
            is_placed = choose_copies(search, scope, index, placement, level + 1);
        }
        g_array_set_size(search->copies, count);
    }
    return is_placed;
}

static bool try_node(Search *search, const Scope *scope, uint32_t index, uint32_t outer) {
    Placement placement = {.inner = scope->members[index], .outer = outer};
    const Vertex *node = &search->outer->nodes[outer];
    return node->label == search->inner->nodes[placement.inner].label &&
           node->depth >= scope->level && outer != search->avoided &&
           *nested_edges(search->outer, outer, outer) ==
               *nested_edges(search->inner, placement.inner, placement.inner) &&
           ++search->work < MAX_WORK && agrees(search, &placement, false) &&
           choose_copies(search, scope, index, placement, 1);
}

/* `members` is in an order in which neighbours are close, which makes a wrong start fail early. */
static bool place_group(Search *search, const GArray *members, uint32_t level) {
    g_autofree uint32_t *sorted = g_new(uint32_t, members->len);
    Scope scope = {sorted, 0, 0, level, level == 0 ? 0 : search->copies->len};
    for (int is_deeper = 0; is_deeper <= 1; is_deeper++) {
        scope.own_count = scope.count;
        for (guint i = 0; i < members->len; i++) {
            uint32_t member = g_array_index(members, uint32_t, i);
            if ((search->inner->nodes[member].depth > level) == is_deeper) {
                sorted[scope.count++] = member;
            }
        }
    }
    return place_from(search, &scope, 0);
}

static bool place_subgroups(Search *search, const Scope *scope) {
    g_autofree bool *is_placed = g_new0(bool, search->inner->count);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = scope->own_count; i < scope->count; i++) {
        if (is_placed[scope->members[i]]) {
            continue;
        }
        nested_group(search->inner, scope->members[i], scope->level + 1,
                     g_array_set_size(members, 0));
        for (guint j = 0; j < members->len; j++) {
            is_placed[g_array_index(members, uint32_t, j)] = true;
        }
        if (!place_group(search, members, scope->level + 1)) {
            return false;
        }
    }
    return true;
}

static bool place_from(Search *search, const Scope *scope, uint32_t index) {
    if (index == scope->own_count) {
        return scope->count == index || place_subgroups(search, scope);
    }
    uint32_t origin = search->inner->nodes[scope->members[index]].origin;
    if (origin < search->outer->count && try_node(search, scope, index, origin)) {
        return true;
    }
    for (uint32_t outer = 0; outer < search->outer->count && search->work < MAX_WORK; outer++) {
        if (outer != origin && try_node(search, scope, index, outer)) {
            return true;
        }
    }
    return false;
}

/* Whether each label of the inner graph occurs often enough in the outer one. */
static bool has_labels(const NestedGraph *outer, const NestedGraph *inner, uint32_t avoided) {
    enum { BUCKETS = 256, MANY = 1 << 16 };
    int64_t room[BUCKETS] = {0};
    for (uint32_t node = 0; node < outer->count; node++) {
        int64_t copies = outer->nodes[node].depth > 0 ? (int64_t)MANY * MANY : 1;
        room[outer->nodes[node].label % BUCKETS] += node == avoided ? 0 : copies;
    }
    for (uint32_t node = 0; node < inner->count; node++) {
        if ((room[inner->nodes[node].label % BUCKETS] -= inner->nodes[node].depth > 0 ? MANY : 1) <
            0) {
            return false;
        }
    }
    return true;
}

static GArray *connected_order(const NestedGraph *graph) {
    GArray *order = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *is_listed = g_new0(bool, graph->count);
    for (uint32_t node = 0; node < graph->count; node++) {
        guint first = order->len;
        if (!is_listed[node]) {
            nested_group(graph, node, 0, order);
        }
        for (guint i = first; i < order->len; i++) {
            is_listed[g_array_index(order, uint32_t, i)] = true;
        }
    }
    return order;
}

bool nested_includes(const NestedGraph *outer, const NestedGraph *inner, uint32_t avoided,
                     uint32_t *images) {
    if (nested_depth(outer) > MAX_NESTING + 1 || !has_labels(outer, inner, avoided)) {
        return false;
    }
    g_autoptr(GArray) copies = g_array_set_size(g_array_new(false, true, sizeof(Copy)), 1);
    g_autofree Placement *placed = g_new(Placement, inner->count);
    g_autoptr(GArray) members = connected_order(inner);
    Search search = {outer, inner, avoided, images, .copies = copies, .placed = placed};
    bool is_included = place_group(&search, members, 0);
    for (size_t level = 0; level < G_N_ELEMENTS(search.outer_groups); level++) {
        g_free(search.outer_groups[level]);
    }
    return is_included;
}
