/* The graph of a routine, and its way into the program. */
#include "shared/frontend/boogie/lowering.h"

enum { MAX_WORK = 2000000, MAX_SECTION_DEPTH = 8 };

typedef struct {
    Step step;
    Node *to;
    int section_change;
} Edge;

void lowering_spend(Lowering *lowering, Position position) {
    if (++lowering->work > MAX_WORK) {
        boogie_refuse(lowering->unit, position,
                      "the program has more than %d operations once calls are inlined", MAX_WORK);
    }
}

Node *node_new(Lowering *lowering) {
    GArray *edges = unit_own(lowering->unit, g_array_new(false, false, sizeof(Edge)),
                             (GDestroyNotify)g_array_unref);
    return UNIT_NEW(lowering->unit, Node, lowering->atomic_depth > 0, edges);
}

void step_assign(Lowering *lowering, Term variable, Term value) {
    g_tree_insert(lowering->assignments, GUINT_TO_POINTER(variable->symbol.variable),
                  (void *)value);
}

void step_note(Lowering *lowering, Note note) {
    note.condition = term_true();
    if (note.value && sort_dimensions(note.value->sort) > 0) {
        note.value = NULL;
    }
    g_array_append_val(lowering->notes, note);
}

static void attach_gathered(Lowering *lowering, Step *step) {
    Assignment *assignments = unit_own(
        lowering->unit, g_new(Assignment, (size_t)g_tree_nnodes(lowering->assignments)), g_free);
    for (GTreeNode *entry = g_tree_node_first(lowering->assignments); entry;
         entry = g_tree_node_next(entry)) {
        assignments[step->assignment_count++] =
            (Assignment){GPOINTER_TO_UINT(g_tree_node_key(entry)), g_tree_node_value(entry)};
    }
    g_tree_remove_all(lowering->assignments);
    step->assignments = assignments;
    step->note_count = lowering->notes->len;
    step->notes = unit_own(lowering->unit, g_array_steal(lowering->notes, NULL), g_free);
}

static Step unmodelled_probe(Position position, const char *reason) {
    return (Step){.kind = STEP_FAIL, .position = position, .message = reason};
}

static void add_edge(Lowering *lowering, Edge edge) {
    Node *from = lowering->here;
    lowering_spend(lowering, edge.step.position);
    if (edge.to) {
        attach_gathered(lowering, &edge.step);
        g_hash_table_remove_all(lowering->stand_ins);
    }
    if (lowering->unmodelled) {
        edge = (Edge){.step = unmodelled_probe(edge.step.position, lowering->unmodelled)};
        lowering->unmodelled = NULL;
        lowering->here = node_new(lowering);
    }
    if (!edge.step.guard || !term_is_false(edge.step.guard)) {
        g_array_append_val(from->edges, edge);
    }
}

void step_add(Lowering *lowering, Step step, Node *to) { add_edge(lowering, (Edge){step, to, 0}); }

void step_advance(Lowering *lowering, Step step) {
    Node *next = node_new(lowering);
    step_add(lowering, step, next);
    lowering->here = next;
}

void step_skip_to(Lowering *lowering, Position position, Node *to) {
    step_add(lowering, (Step){.position = position}, to);
    lowering->here = to;
}

void step_change_section(Lowering *lowering, Position position, int change) {
    Node *next = node_new(lowering);
    add_edge(lowering, (Edge){{.position = position}, next, change});
    lowering->here = next;
}

/* A location is a node together with the number of sections that are open there. */
typedef struct {
    Node *node;
    int depth;
    LocationId location;
} Place;

typedef struct {
    Lowering *lowering;
    const Node *end;
    GHashTable *locations[MAX_SECTION_DEPTH + 1]; /* by node */
    GArray *places;
} Emitter;

static LocationId location_of(Emitter *emitter, Node *node, int depth) {
    void *known = NULL;
    depth = node == emitter->end ? 0 : depth;
    if (g_hash_table_lookup_extended(emitter->locations[depth], node, NULL, &known)) {
        return GPOINTER_TO_UINT(known);
    }
    LocationKind kind = node->is_atomic || depth > 0 ? LOCATION_ATOMIC : LOCATION_PLAIN;
    Place place = {node, depth,
                   program_add_location(emitter->lowering->program, emitter->lowering->routine,
                                        node == emitter->end ? LOCATION_FINISHED : kind)};
    g_hash_table_insert(emitter->locations[depth], node, GUINT_TO_POINTER(place.location));
    g_array_append_val(emitter->places, place);
    return place.location;
}

static void emit_edge(Emitter *emitter, Place from, Edge edge) {
    int depth = MAX(from.depth + edge.section_change, 0);
    if (depth > MAX_SECTION_DEPTH) {
        edge =
            (Edge){.step = unmodelled_probe(edge.step.position, "atomic sections nest too deeply")};
    }
    /* A join that waits here shuts out the thread that it waits for, which no probe can say. */
    if (edge.step.kind == STEP_JOIN && (from.node->is_atomic || from.depth > 0) &&
        (emitter->lowering->program->properties & PROPERTY_NO_DEADLOCK)) {
        edge =
            (Edge){.step = unmodelled_probe(edge.step.position, "a join inside an atomic block")};
    }
    edge.step.from = from.location;
    edge.step.to = edge.to ? location_of(emitter, edge.to, depth) : NO_ID;
    program_add_step(emitter->lowering->program, &edge.step);
}

LocationId graph_emit(Lowering *lowering, Node *entry, const Node *end) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(Place));
    Emitter emitter = {.lowering = lowering, .end = end, .places = places};
    for (int depth = 0; depth <= MAX_SECTION_DEPTH; depth++) {
        emitter.locations[depth] = unit_table(lowering->unit);
    }
    LocationId first = location_of(&emitter, entry, 0);
    for (unsigned i = 0; i < places->len; i++) {
        Place from = g_array_index(places, Place, i);
        for (unsigned j = 0; j < from.node->edges->len; j++) {
            emit_edge(&emitter, from, g_array_index(from.node->edges, Edge, j));
        }
    }
    return first;
}
