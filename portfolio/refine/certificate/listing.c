#include "portfolio/refine/certificate/listing.h"

#include "portfolio/refine/search/graph.h"

typedef struct {
    Product *product;
    Graph graphs[MAX_LEVELS];  /* by budget: the states that no other covers */
    GPtrArray *queue;          /* Node: those that an edge leads to, by their numbers */
    GHashTable *state_numbers; /* by Node */
    GHashTable *set_numbers;   /* by PredicateSet */
    json_t *sets;
} Listing;

json_t *predicate_set_to_json(const PredicateSet *set) {
    uint16_t list[MAX_PREDICATES];
    json_t *numbers = json_array();
    for (unsigned i = 0, count = predicate_set_list(set, list); i < count; i++) {
        json_array_append_new(numbers, json_integer(list[i]));
    }
    return numbers;
}

static json_t *threads_to_json(ThreadSet threads) {
    json_t *numbers = json_array();
    while (threads) {
        json_array_append_new(numbers, json_integer(thread_set_take(&threads)));
    }
    return numbers;
}

/* Numbers keys in the order in which they come. True if this one is new. */
static bool number_key(GHashTable *numbers, gconstpointer key, int *number) {
    bool is_new = !g_hash_table_contains(numbers, key);
    if (is_new) {
        g_hash_table_insert(numbers, (gpointer)key, GUINT_TO_POINTER(g_hash_table_size(numbers)));
    }
    *number = GPOINTER_TO_INT(g_hash_table_lookup(numbers, key));
    return is_new;
}

static int set_number(Listing *listing, const PredicateSet *set) {
    int number = 0;
    if (number_key(listing->set_numbers, set, &number)) {
        json_array_append_new(listing->sets, predicate_set_to_json(set));
    }
    return number;
}

/* The number of a state that covers this one, or -1. */
static int cover_number(Listing *listing, const State *state) {
    const Graph *graph = &listing->graphs[state->budget];
    NodeId cover = graph_find_cover(graph, state);
    int number = -1;
    if (cover != NO_ID && number_key(listing->state_numbers, graph_node(graph, cover), &number)) {
        g_ptr_array_add(listing->queue, graph_node(graph, cover));
    }
    return number;
}

/* As in the search, an edge gets the lowest budget under which it is safe. */
static json_t *edge_to_json(Listing *listing, Expansion *expansion) {
    Product *product = listing->product;
    const State *from = &expansion->from;
    const PredicateSet *after = hoare_after(product->hoare, from->known, expansion->edge->action);
    if (after == NULL) {
        return json_null();
    }
    int target = -1;
    for (unsigned budget = 0; target < 0 && budget <= from->budget; budget++) {
        State state = expansion_target(product, expansion, after, budget);
        target = cover_number(listing, &state);
    }
    return json_pack("[ii]", set_number(listing, after), target);
}

static json_t *turns_to_json(Listing *listing, const State *state) {
    json_t *turns = json_array();
    json_t *turn = NULL;
    ThreadSet mover = 0;
    for (Expansion expansion = expansion_start(listing->product, state);
         expansion_advance(&expansion);) {
        if (expansion.edge->action->threads != mover) {
            mover = expansion.edge->action->threads;
            turn = threads_to_json(mover);
            json_array_append_new(turns, turn);
        }
        json_array_append_new(turn, edge_to_json(listing, &expansion));
    }
    return turns;
}

/* A product numbers only the relations that it uses; in a certificate, level 0 is the abstract one.
 */
static json_t *state_to_json(Listing *listing, const State *state) {
    const Relation *relations = listing->product->relations;
    ThreadSet abstractly = relations[0] == RELATION_ABSTRACT ? state->sleep.within[0] : 0;
    int known = set_number(listing, state->known);
    return json_pack("[iiooo]", known, relations[state->budget] != RELATION_ABSTRACT,
                     threads_to_json(abstractly),
                     threads_to_json(sleep_map_threads(&state->sleep) & ~abstractly),
                     turns_to_json(listing, state));
}

void listing_write(Product *product, const GArray *states, json_t *certificate) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) state_numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) set_numbers = g_hash_table_new(NULL, NULL);
    Listing listing = {
        product, {graph_empty(), graph_empty()}, queue, state_numbers, set_numbers, json_array()};
    for (guint i = 0; i < states->len; i++) {
        const State *state = &g_array_index(states, State, i);
        graph_cover_others(&listing.graphs[state->budget], state);
        graph_add(&listing.graphs[state->budget], state);
    }
    State start = product_start(product);
    cover_number(&listing, &start);
    json_t *listed = json_array();
    for (guint i = 0; i < queue->len; i++) {
        json_array_append_new(listed, state_to_json(&listing, &((Node *)queue->pdata[i])->state));
    }
    json_object_set_new(certificate, "sets", listing.sets);
    json_object_set_new(certificate, "states", listed);
    for (unsigned budget = 0; budget < MAX_LEVELS; budget++) {
        graph_clear(&listing.graphs[budget]);
    }
}
