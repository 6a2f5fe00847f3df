#include "portfolio/refine/predicates/path_program.h"

#include "portfolio/refine/predicates/control_graph.h"

enum { MAX_GRAPH_NODES = 2000, MAX_ARCS = 160 };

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
        uint64_t hash = (uintptr_t)link.transition * UINT64_C(0x9E3779B97F4A7C15);
        cutter->program->signature += hash ^ (hash >> 29U);
    }
    cutter->marks[node] = DONE;
    g_array_append_val(cutter->finished, node);
}

static void add_arc(Cutter *cutter, uint32_t from, uint32_t to) {
    PathProgram *program = cutter->program;
    Path *path = path_new(program->flow.program, cutter->prefix->len,
                          (const Transition *const *)cutter->prefix->pdata);
    g_ptr_array_add(program->paths, path);
    g_array_append_vals(program->flow.arcs, &(Arc){from, to, &path->effect}, 1);
}

/* Adds an arc for each way from `node` to the next node of the flow. False if they are too many. */
static bool add_arcs(Cutter *cutter, uint32_t from, uint32_t node) {
    const GArray *links = cutter->graph->pdata[node];
    bool fits = true;
    for (guint i = 0; i < links->len && fits; i++) {
        Link link = g_array_index(links, Link, i);
        g_ptr_array_add(cutter->prefix, (gpointer)link.transition);
        if (cutter->flow_node[link.target] == NO_ID) {
            fits = add_arcs(cutter, from, link.target);
        } else {
            add_arc(cutter, from, cutter->flow_node[link.target]);
            fits = cutter->program->paths->len <= MAX_ARCS;
        }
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

PathProgram *path_program_new(const Trace *trace, const ReductionView *reduction) {
    g_autoptr(GPtrArray) graph = control_graph_new(trace, reduction);
    g_autoptr(PathProgram) program = g_new0(PathProgram, 1);
    program->flow = (Flow){trace->program, FLOW_BAD + 1, g_array_new(false, false, sizeof(Arc))};
    program->paths = g_ptr_array_new_with_free_func((GDestroyNotify)path_free);
    if (graph->len > MAX_GRAPH_NODES || !cut_into_arcs(graph, program)) {
        return NULL;
    }
    return g_steal_pointer(&program);
}

void path_program_free(PathProgram *program) {
    g_array_unref(program->flow.arcs);
    g_ptr_array_unref(program->paths);
    g_free(program);
}
