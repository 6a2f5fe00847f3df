/* Reads a .dbp file. */
#include "shared/rewriting/system.h"
#include "shared/rewriting/tokens.h"

typedef struct {
    Tokens tokens;
    RewriteSystem *system;
    GHashTable *node_labels; /* name -> its number + 1 */
} Parser;

/* A graph with the names and places of its nodes. */
typedef struct {
    const char *keyword;
    NestedGraph *graph;
    GPtrArray *names;
    GArray *places; /* TextPlace */
} Written;

static void written_clear(Written *written) {
    g_ptr_array_unref(written->names);
    g_array_unref(written->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Written, written_clear)

static uint32_t node_label(Parser *parser, const char *name) {
    GPtrArray *labels = parser->system->node_labels;
    if (!g_hash_table_contains(parser->node_labels, name)) {
        g_ptr_array_add(labels, (void *)name);
        g_hash_table_insert(parser->node_labels, (void *)name, GUINT_TO_POINTER(labels->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(parser->node_labels, name)) - 1;
}

static Edges parse_edge_label(Parser *parser) {
    GPtrArray *labels = parser->system->edge_labels;
    guint index = 0;
    if (tokens_accept(&parser->tokens, "[")) {
        TextPlace place = parser->tokens.place;
        const char *name = tokens_name(&parser->tokens);
        if (!g_ptr_array_find(labels, name, &index)) {
            index = labels->len;
            g_ptr_array_add(labels, (void *)name);
        }
        if (index >= MAX_EDGE_LABELS) {
            tokens_fail(&parser->tokens, place, "more than %d edge labels", MAX_EDGE_LABELS - 1);
        } else if (g_str_equal(name, "_")) {
            tokens_fail(&parser->tokens, place, "only a node can have the label '_'");
        }
        tokens_expect(&parser->tokens, "]");
    }
    return (Edges)1 << (index % MAX_EDGE_LABELS);
}

static uint32_t parse_node(Parser *parser, Written *written) {
    Tokens *tokens = &parser->tokens;
    TextPlace place = tokens->place;
    tokens_expect(tokens, "(");
    const char *name = tokens_name(tokens);
    tokens_expect(tokens, ",");
    Vertex node = {node_label(parser, tokens_name(tokens)), 0, NO_ID};
    tokens_expect(tokens, ")");
    while (tokens_accept(tokens, "*")) {
        node.depth++;
    }
    guint index = 0;
    if (!g_ptr_array_find(written->names, name, &index)) {
        index = nested_add(written->graph, node);
        g_ptr_array_add(written->names, (void *)name);
        g_array_append_val(written->places, place);
    }
    const Vertex *known = &written->graph->nodes[index];
    if (node.depth > MAX_NESTING || index >= MAX_WRITTEN_NODES) {
        tokens_fail(tokens, place, "a graph has at most %d nodes, each with at most %d stars",
                    MAX_WRITTEN_NODES, MAX_NESTING);
    } else if (known->label != node.label || known->depth != node.depth) {
        tokens_fail(tokens, place, "'%s' has another label, or other stars, on line %u", name,
                    g_array_index(written->places, TextPlace, index).line);
    }
    return index;
}

static Written parse_graph(Parser *parser, const char *keyword) {
    Tokens *tokens = &parser->tokens;
    Written written = {keyword, nested_new(), g_ptr_array_new(),
                       g_array_new(false, false, sizeof(TextPlace))};
    tokens_expect(tokens, keyword);
    for (;;) {
        if (tokens_accept(tokens, "node")) {
            parse_node(parser, &written);
        } else if (tokens_are_at(tokens, "(")) {
            uint32_t from = parse_node(parser, &written);
            tokens_expect(tokens, "->");
            uint32_t to = parse_node(parser, &written);
            *nested_edges(written.graph, from, to) |= parse_edge_label(parser);
        } else {
            return written;
        }
    }
}

static void refuse_node(Parser *parser, const Written *written, uint32_t node, const char *cause) {
    tokens_fail(&parser->tokens, g_array_index(written->places, TextPlace, node), "'%s' in '%s' %s",
                (const char *)written->names->pdata[node], written->keyword, cause);
}

static Written parse_pattern(Parser *parser, const char *keyword) {
    Written written = parse_graph(parser, keyword);
    for (uint32_t node = 0; node < written.graph->count; node++) {
        if (written.graph->nodes[node].depth > 0) {
            refuse_node(parser, &written, node, "cannot have a star");
        }
    }
    return written;
}

static uint32_t parse_reference(Parser *parser, const Written *written) {
    TextPlace place = parser->tokens.place;
    const char *name = tokens_name(&parser->tokens);
    guint index = 0;
    if (!g_ptr_array_find(written->names, name, &index)) {
        tokens_fail(&parser->tokens, place, "'%s' has no node '%s'", written->keyword, name);
    }
    return index;
}

/* Reads pairs "a -> b", and records them by their node of `keys`, which is `from` or `to`. */
static void parse_map(Parser *parser, const Written *from, const Written *to, const Written *keys,
                      uint32_t *map) {
    Tokens *tokens = &parser->tokens;
    while (tokens_are_at_pair(tokens)) {
        TextPlace place = tokens->place;
        uint32_t first = parse_reference(parser, from);
        tokens_expect(tokens, "->");
        uint32_t second = parse_reference(parser, to);
        uint32_t key = keys == from ? first : second;
        uint32_t value = keys == from ? second : first;
        for (uint32_t node = 0; node < keys->graph->count && tokens->fault == NULL; node++) {
            if (map[node] != NO_ID && (node == key) != (map[node] == value)) {
                tokens_fail(tokens, place, "one of these nodes is already mapped to another");
            }
        }
        if (tokens->fault == NULL) {
            map[key] = value;
        }
    }
}

static void check_post(Parser *parser, const Written *pre, const Written *post,
                       const uint32_t *becomes) {
    for (uint32_t node = 0; node < post->graph->count; node++) {
        bool is_new = true;
        for (uint32_t old = 0; old < pre->graph->count; old++) {
            is_new &= becomes[old] != node;
        }
        if (is_new && post->graph->nodes[node].label == ANY_LABEL) {
            refuse_node(parser, post, node, "is new, and so needs a label other than '_'");
        } else if (!is_new && post->graph->nodes[node].depth > 0) {
            refuse_node(parser, post, node, "is a node of 'pre', and so cannot have a star");
        }
    }
}

static void parse_rule(Parser *parser, unsigned line) {
    Tokens *tokens = &parser->tokens;
    const char *name = tokens_quoted(tokens);
    g_auto(Written) pre = parse_pattern(parser, "pre");
    g_auto(Written) post = parse_graph(parser, "post");
    RewriteRule rule = {name, line, pre.graph, post.graph, .becomes = ids_new(pre.graph->count)};
    tokens_expect(tokens, "==>");
    parse_map(parser, &pre, &post, &pre, rule.becomes);
    tokens_expect(tokens, "<==");
    parse_map(parser, &post, &pre, &pre, rule.becomes);
    check_post(parser, &pre, &post, rule.becomes);
    nested_normalise(rule.post);
    if (tokens_are_at(tokens, "no")) {
        g_auto(Written) no = parse_pattern(parser, "no");
        rule.no = no.graph;
        rule.no_is = ids_new(no.graph->count);
        if (tokens_accept(tokens, "==>")) {
            parse_map(parser, &pre, &no, &no, rule.no_is);
        }
    }
    g_array_append_val(parser->system->rules, rule);
}

static void parse_system(Parser *parser) {
    Tokens *tokens = &parser->tokens;
    g_auto(Written) initial = parse_graph(parser, "init");
    parser->system->initial = initial.graph;
    for (uint32_t node = 0; node < initial.graph->count; node++) {
        if (initial.graph->nodes[node].label == ANY_LABEL) {
            refuse_node(parser, &initial, node, "needs a label other than '_'");
        }
    }
    nested_normalise(initial.graph);
    for (unsigned line = tokens->place.line; tokens_accept(tokens, "transition");
         line = tokens->place.line) {
        parse_rule(parser, line);
    }
    if (tokens_are_at(tokens, "target")) {
        parser->system->target_line = tokens->place.line;
        g_auto(Written) target = parse_pattern(parser, "target");
        parser->system->target = target.graph;
        tokens_expect_end(tokens, "an edge, 'node' or the end of the file");
    }
    tokens_expect_end(tokens, "an edge, 'node', 'transition' or 'target'");
}

RewriteSystem *rewrite_system_parse(const char *path, const char *text, GQuark domain,
                                    GError **error) {
    g_autoptr(RewriteSystem) system = g_new0(RewriteSystem, 1);
    g_autoptr(GHashTable) node_labels = g_hash_table_new(NULL, NULL);
    Parser parser = {tokens_new(text), system, node_labels};
    system->node_labels = g_ptr_array_new();
    system->edge_labels = g_ptr_array_new();
    system->rules = g_array_new(false, false, sizeof(RewriteRule));
    node_label(&parser, g_intern_static_string("_"));
    g_ptr_array_add(system->edge_labels, (void *)g_intern_static_string(""));
    parse_system(&parser);
    g_autofree char *fault = parser.tokens.fault;
    if (fault != NULL) {
        g_set_error(error, domain, 0, "%s:%s", path, fault);
        return NULL;
    }
    return g_steal_pointer(&system);
}
