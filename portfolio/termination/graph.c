#include "portfolio/termination/graph.h"

#include "shared/program/ranges.h"

static Term ranges(const void *graph, Term term) {
    return program_ranges(((const Graph *)graph)->program, term);
}

Graph *fair_graph_new(const Program *program) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){
        .program = program,
        .system = {.links = g_array_new(false, false, sizeof(Link)),
                   .ranges = ranges,
                   .context = graph},
        .nodes = g_ptr_array_new_with_free_func(g_free),
        .passages = g_array_new(false, false, sizeof(Passage)),
        .slots = {{THREAD_MAIN, NO_ID}},
        .slot_count = 1,
        .storage = g_ptr_array_new_with_free_func(g_free),
    };
    g_ptr_array_set_size(graph->nodes, NODE_DOUBT + 1);
    graph_add_passage(graph, (Passage){.first = NO_ID});
    return graph;
}

void fair_graph_free(Graph *graph) {
    if (graph != NULL) {
        g_array_unref(graph->system.links);
        g_ptr_array_unref(graph->nodes);
        g_array_unref(graph->passages);
        g_ptr_array_unref(graph->storage);
        g_free(graph);
    }
}

const Change *graph_keep(Graph *graph, const GArray *changes) {
    if (changes->len == 0) {
        return NULL;
    }
    Change *copy = g_memdup2(changes->data, changes->len * sizeof(Change));
    g_ptr_array_add(graph->storage, copy);
    return copy;
}

uint32_t graph_add_passage(Graph *graph, Passage passage) {
    g_array_append_val(graph->passages, passage);
    return graph->passages->len - 1;
}

Term graph_fresh_counter(const Graph *graph) {
    return term_variable((Symbol){.variable = graph->program->variables->len}, SORT_INTEGER);
}

Term graph_id_part(const Graph *graph, uint32_t slot, uint32_t index) {
    const Step *create = program_step(graph->program, graph->slots[slot].origin);
    Symbol symbol = {graph->program->variables->len + 1 + index, graph->slots[slot].name, 0};
    return term_variable(symbol, create->thread_id[index]->sort);
}

Term graph_variable(const Graph *graph, uint32_t slot, VariableId variable) {
    const Variable *declared = program_variable(graph->program, variable);
    ThreadName owner = declared->kind == VARIABLE_SHARED ? THREAD_NONE : graph->slots[slot].name;
    return term_variable((Symbol){variable, owner, variable_is_input(declared)}, declared->sort);
}

static Term known_value(Term variable, void *context) {
    const GraphNode *node = context;
    uint32_t low = 0;
    for (uint32_t high = node->known_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (node->known[middle].variable->id < variable->id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool is_known = low < node->known_count && node->known[low].variable == variable;
    return is_known ? node->known[low].value : NULL;
}

Term node_fold(const GraphNode *node, Term term) {
    return node == NULL ? term : term_substitute(term, known_value, (void *)node);
}

typedef struct {
    const Graph *graph;
    const GraphNode *node;
    uint32_t slot;
} Reader;

static Term read_variable(Term variable, void *context) {
    const Reader *reader = context;
    Term owned = graph_variable(reader->graph, reader->slot, variable->symbol.variable);
    Term value = known_value(owned, (void *)reader->node);
    return value != NULL ? value : owned;
}

Term graph_read(const Graph *graph, const GraphNode *node, uint32_t slot, Term term) {
    return term_substitute(term, read_variable, &(Reader){graph, node, slot});
}

typedef struct {
    const Link *link;
    uint32_t length;
} Past;

static Term value_after(Term variable, void *context) {
    const Past *past = context;
    Symbol symbol = variable->symbol;
    if (symbol.version == 0) {
        return link_apply(past->link, variable);
    }
    symbol.version += past->length;
    return term_variable(symbol, variable->sort);
}

Term graph_after(const Graph *graph, const Link *link, Term term) {
    return term_substitute(term, value_after,
                           &(Past){link, graph_passage(graph, link->label)->length});
}

static bool is_changed_by(const Link *link, Term variable) {
    for (uint32_t i = 0; i < link->change_count; i++) {
        if (link->changes[i].variable == variable) {
            return true;
        }
    }
    return false;
}

Link graph_compose(Graph *graph, const Link *first, const Link *second) {
    Passage before = *graph_passage(graph, first->label);
    Passage after = *graph_passage(graph, second->label);
    Link link = {.from = first->from,
                 .to = second->to,
                 .guard = term_and(first->guard, graph_after(graph, first, second->guard)),
                 .grants = first->grants | second->grants};
    if (term_is_false(link.guard)) {
        return link;
    }
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    for (uint32_t i = 0; i < first->change_count; i++) {
        if (!is_changed_by(second, first->changes[i].variable)) {
            g_array_append_val(changes, first->changes[i]);
        }
    }
    for (uint32_t i = 0; i < second->change_count; i++) {
        Change change = second->changes[i];
        change.value = graph_after(graph, first, change.value);
        if (change.value != change.variable) {
            g_array_append_val(changes, change);
        }
    }
    link.changes = graph_keep(graph, changes);
    link.change_count = changes->len;
    link.label =
        graph_add_passage(graph, (Passage){.length = before.length + after.length,
                                           .first = first->label,
                                           .second = second->label,
                                           .is_spurious = before.is_spurious || after.is_spurious,
                                           .doubt = after.doubt});
    return link;
}

static void name_variable(GString *text, Symbol symbol, const void *context) {
    const Graph *graph = context;
    const Program *program = graph->program;
    if (symbol.variable >= program->variables->len) {
        g_string_append(text, symbol.owner == THREAD_NONE ? "next_object" : "thread_id");
    } else {
        g_string_append(text, program_variable(program, symbol.variable)->name);
    }
    for (uint32_t slot = 1; slot < graph->slot_count; slot++) {
        if (graph->slots[slot].name == symbol.owner) {
            g_string_append_printf(text, "@%u", slot);
        }
    }
}

void graph_print_term(GString *text, const Graph *graph, Term term) {
    term_print(text, term, name_variable, graph);
}
