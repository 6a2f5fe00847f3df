#include "portfolio/refine/predicates/path_program.h"

#include "portfolio/refine/predicates/control_graph.h"

enum { MAX_GRAPH_NODES = 8000, MAX_ARCS = 400 };

typedef enum { UNSEEN, ON_PATH, DONE } Mark;

typedef struct {
    GPtrArray *graph;
    uint8_t *marks;
    uint32_t *flow_node; /* by graph node; NO_ID for one that lies inside arcs */
    GArray *finished;    /* graph nodes, in the order in which the search left them */
    GPtrArray *prefix;   /* the transitions of the path that is being followed */
    PathProgram *program;
} Cutter;

/* Makes a node of the flow of each node at which a depth-first search closes a cycle. */
static void find_loop_heads(Cutter *cutter, uint32_t node) {
    const GArray *links = cutter->graph->pdata[node];
    cutter->marks[node] = ON_PATH;
    for (guint i = 0; i < links->len; i++) {
        Link link = g_array_index(links, Link, i);
        if (cutter->marks[link.target] == UNSEEN) {
            find_loop_heads(cutter, link.target);
        } else if (cutter->marks[link.target] == ON_PATH &&
                   cutter->flow_node[link.target] == NO_ID) {
            cutter->flow_node[link.target] = cutter->program->flow.node_count++;
        }
        uint64_t hash = ((uintptr_t)link.transition +
                         (link.target == FLOW_BAD && !link.is_optional ? node : 0)) *
                        UINT64_C(0x9E3779B97F4A7C15);
        cutter->program->signature += hash ^ (hash >> 29U);
    }
    cutter->marks[node] = DONE;
    g_array_append_val(cutter->finished, node);
}

/* Adds an arc for each way on from the prefix, which leads from `from` to `node`, to the next node
 * of the flow. False if they are too many. */
static bool add_arcs(Cutter *cutter, uint32_t from, uint32_t node);

static bool follow(Cutter *cutter, uint32_t from, Link link) {
    uint32_t node = link.target;
    PathProgram *program = cutter->program;
    uint32_t to = cutter->flow_node[node];
    if (to == NO_ID && ((GArray *)cutter->graph->pdata[node])->len == 1) {
        return add_arcs(cutter, from, node);
    }
    Path *path = path_new(program->flow.program, cutter->prefix->len,
                          (const Transition *const *)cutter->prefix->pdata);
    if (terms_have(path->effect.guards, term_false())) {
        g_ptr_array_add(program->blocked, path);
    } else if (to != NO_ID) {
        g_ptr_array_add(program->paths, path);
        g_array_append_vals(program->flow.arcs, &(Arc){from, to, &path->effect, link.is_optional},
                            1);
    } else {
        path_free(path);
        return add_arcs(cutter, from, node);
    }
    return program->paths->len <= MAX_ARCS && program->blocked->len <= MAX_ARCS;
}

static bool add_arcs(Cutter *cutter, uint32_t from, uint32_t node) {
    const GArray *links = cutter->graph->pdata[node];
    bool fits = true;
    for (guint i = 0; i < links->len && fits; i++) {
        Link link = g_array_index(links, Link, i);
        g_ptr_array_add(cutter->prefix, (gpointer)link.transition);
        fits = follow(cutter, from, link);
        g_ptr_array_set_size(cutter->prefix, (gint)cutter->prefix->len - 1);
    }
    return fits;
}

static bool cut_into_arcs(GPtrArray *graph, PathProgram *program) {
    g_autofree uint8_t *marks = g_new0(uint8_t, graph->len);
    g_autofree uint32_t *flow_node = g_new(uint32_t, graph->len);
    g_autoptr(GArray) finished = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GPtrArray) prefix = g_ptr_array_new();
    for (uint32_t node = 0; node < graph->len; node++) {
        flow_node[node] = node <= FLOW_BAD ? node : NO_ID;
    }
    Cutter cutter = {graph, marks, flow_node, finished, prefix, program};
    find_loop_heads(&cutter, FLOW_ENTRY);
    bool is_useful = program->flow.node_count > FLOW_BAD + 1;
    for (guint i = finished->len; is_useful && i-- > 0;) {
        uint32_t node = g_array_index(finished, uint32_t, i);
        is_useful = flow_node[node] == NO_ID || add_arcs(&cutter, flow_node[node], node);
    }
    return is_useful;
}

PathProgram *path_program_new(const Program *program, GPtrArray *control_graph) {
    g_autoptr(GPtrArray) graph = control_graph;
    g_autoptr(PathProgram) result = g_new0(PathProgram, 1);
    result->flow = (Flow){program, FLOW_BAD + 1, g_array_new(false, false, sizeof(Arc)), NULL};
    result->paths = g_ptr_array_new_with_free_func((GDestroyNotify)path_free);
    result->blocked = g_ptr_array_new_with_free_func((GDestroyNotify)path_free);
    if (graph == NULL || graph->len > MAX_GRAPH_NODES || !cut_into_arcs(graph, result)) {
        return NULL;
    }
    return g_steal_pointer(&result);
}

void path_program_free(PathProgram *program) {
    g_array_unref(program->flow.arcs);
    g_ptr_array_unref(program->paths);
    g_ptr_array_unref(program->blocked);
    g_free(program);
}
