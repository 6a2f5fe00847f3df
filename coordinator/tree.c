#include "coordinator/tree.h"

/* Each list of workers is a heap: its entry i is the child of entry (i - 1) / TREE_FAN_OUT. */
struct Tree {
    GHashTable *hosts; /* to the list of its workers */
    GArray *roots;     /* the first worker of each host */
};

static GArray *heap_new(void) { return g_array_new(false, false, sizeof(uint32_t)); }

static bool heap_add(GArray *heap, uint32_t worker, uint32_t *parent) {
    if (heap->len > 0) {
        *parent = g_array_index(heap, uint32_t, (heap->len - 1) / TREE_FAN_OUT);
    }
    g_array_append_val(heap, worker);
    return heap->len > 1;
}

Tree *tree_new(void) {
    Tree *tree = g_new(Tree, 1);
    *tree =
        (Tree){g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref), heap_new()};
    return tree;
}

void tree_free(Tree *tree) {
    g_hash_table_unref(tree->hosts);
    g_array_unref(tree->roots);
    g_free(tree);
}

bool tree_add(Tree *tree, uint32_t worker, const char *host, uint32_t *parent) {
    if (!g_hash_table_contains(tree->hosts, host)) {
        g_hash_table_insert(tree->hosts, (char *)host, heap_new());
    }
    return heap_add(g_hash_table_lookup(tree->hosts, host), worker, parent) ||
           heap_add(tree->roots, worker, parent);
}

unsigned tree_count_on_host(const Tree *tree, const char *host) {
    const GArray *workers = g_hash_table_lookup(tree->hosts, host);
    return workers != NULL ? workers->len : 0;
}
