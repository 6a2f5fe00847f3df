/* The GraphML format, version 1.0: a chain of states, with an edge for each line that is passed. */
#include "shared/report/rows.h"
#include "shared/report/witness_parts.h"

static const struct {
    const char *name, *owner, *type;
} KEYS[] = {
    {"witness-format-version", "graph", "string"},
    {"witness-type", "graph", "string"},
    {"sourcecodelang", "graph", "string"},
    {"producer", "graph", "string"},
    {"specification", "graph", "string"},
    {"programfile", "graph", "string"},
    {"programhash", "graph", "string"},
    {"architecture", "graph", "string"},
    {"creationtime", "graph", "string"},
    {"entry", "node", "boolean"},
    {"violation", "node", "boolean"},
    {"cyclehead", "node", "boolean"},
    {"invariant", "node", "string"},
    {"threadId", "edge", "string"},
    {"createThread", "edge", "string"},
    {"enterFunction", "edge", "string"},
    {"startline", "edge", "int"},
    {"assumption", "edge", "string"},
};

/* Edge i leads from state i to the next. */
typedef struct {
    uint32_t thread;
    uint32_t line;       /* or 0 */
    uint32_t created;    /* a thread, or 0 */
    const char *entered; /* a function, or NULL */
    const Event *input;  /* or NULL */
} Edge;

static void append_data(GString *text, const char *key, const char *value) {
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    g_autofree char *element = g_markup_printf_escaped("<data key=\"%s\">%s</data>", key, valid);
    g_string_append_printf(text, "    %s\n", element);
}

static void append_number(GString *text, const char *key, uint32_t value) {
    append_data(text, key, number_text(value).text);
}

static void append_header(GString *text, const WitnessParts *parts) {
    g_string_append(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\" "
                          "xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n");
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        g_string_append_printf(
            text, " <key id=\"%s\" attr.name=\"%s\" for=\"%s\" attr.type=\"%s\">%s</key>\n",
            KEYS[i].name, KEYS[i].name, KEYS[i].owner, KEYS[i].type,
            g_str_equal(KEYS[i].type, "boolean") ? "<default>false</default>" : "");
    }
    g_autofree char *file = printable(parts->task->files->pdata[0]);
    g_string_append(text, " <graph edgedefault=\"directed\">\n");
    append_data(text, "witness-format-version", "1.0");
    append_data(text, "witness-type", "violation_witness");
    append_data(text, "sourcecodelang", "C");
    append_data(text, "producer", "facet " FACET_VERSION);
    append_data(text, "specification", parts->specification);
    append_data(text, "programfile", file);
    append_data(text, "programhash", parts->hashes->pdata[0]);
    append_data(text, "architecture", parts->is_32_bit ? "32bit" : "64bit");
    append_data(text, "creationtime", parts->creation_time);
}

static void add_edges(GArray *edges, const WitnessParts *parts, const Row *row) {
    const Event *first = story_event(parts->story, row->first);
    uint32_t count = edges->len;
    for (uint32_t i = row->first; i < row->end; i++) {
        const Event *event = story_event(parts->story, i);
        Edge edge = {.thread = event->thread, .line = event->position.line};
        if (event->kind == EVENT_CREATE) {
            const char *function = story_thread(parts->story, event->other)->function;
            edge.created = event->other;
            g_array_append_val(edges, edge);
            g_array_append_val(edges, ((Edge){.thread = event->other, .entered = function}));
        } else if (witness_input_column(parts, event) != 0) {
            edge.input = event;
            g_array_append_val(edges, edge);
        }
    }
    bool is_final = event_is_final(story_event(parts->story, row->end - 1));
    if (edges->len == count && (!row->is_resumed || is_final)) {
        g_array_append_val(edges, ((Edge){.thread = first->thread, .line = first->position.line}));
    }
}

static void append_edge(GString *text, const Edge *edge, uint32_t source, uint32_t target) {
    g_string_append_printf(text, "  <edge source=\"N%u\" target=\"N%u\">\n", source, target);
    append_number(text, "threadId", edge->thread);
    if (edge->line != 0) {
        append_number(text, "startline", edge->line);
    }
    if (edge->created != 0) {
        append_number(text, "createThread", edge->created);
    }
    if (edge->entered != NULL) {
        append_data(text, "enterFunction", edge->entered);
    }
    if (edge->input != NULL) {
        g_autofree char *equation =
            g_strdup_printf("%s == %s;", edge->input->name, edge->input->value);
        append_data(text, "assumption", equation);
    }
    g_string_append(text, "  </edge>\n");
}

static void append_states(GString *text, uint32_t count, uint32_t cycle_head) {
    for (uint32_t i = 0; i < count; i++) {
        g_string_append_printf(text, "  <node id=\"N%u\">\n", i);
        if (i == 0) {
            append_data(text, "entry", "true");
        }
        if (i == cycle_head) {
            append_data(text, "cyclehead", "true");
            append_data(text, "invariant", "1");
        } else if (i + 1 == count && cycle_head == NO_ID) {
            append_data(text, "violation", "true");
        }
        g_string_append(text, "  </node>\n");
    }
}

char *witness_graphml(const WitnessParts *parts) {
    g_autoptr(GArray) rows = story_rows(parts->story);
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    g_array_append_val(edges, ((Edge){.entered = "main"}));
    uint32_t cycle_head = NO_ID;
    for (uint32_t i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        cycle_head = row->first == parts->story->loop_start ? edges->len : cycle_head;
        add_edges(edges, parts, row);
    }
    uint32_t state_count = edges->len + (cycle_head == NO_ID);
    GString *text = g_string_new(NULL);
    append_header(text, parts);
    append_states(text, state_count, cycle_head);
    for (uint32_t i = 0; i < edges->len; i++) {
        append_edge(text, &g_array_index(edges, Edge, i), i,
                    i + 1 < state_count ? i + 1 : cycle_head);
    }
    return g_string_free(g_string_append(text, " </graph>\n</graphml>\n"), false);
}
