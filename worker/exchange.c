#include "worker/exchange.h"

struct Exchange {
    GHashTable *pool;   /* a set of GBytes */
    GPtrArray *outlets; /* Outlet */
};

struct Outlet {
    GPtrArray *owed; /* GBytes */
};

static void outlet_free(void *outlet) {
    g_ptr_array_unref(((Outlet *)outlet)->owed);
    g_free(outlet);
}

Exchange *exchange_new(void) {
    Exchange *exchange = g_new(Exchange, 1);
    exchange->pool =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    exchange->outlets = g_ptr_array_new_with_free_func(outlet_free);
    return exchange;
}

void exchange_free(Exchange *exchange) {
    g_hash_table_unref(exchange->pool);
    g_ptr_array_unref(exchange->outlets);
    g_free(exchange);
}

static int compare_sizes(const void *left, const void *right) {
    return (int)g_bytes_get_size(*(GBytes **)left) - (int)g_bytes_get_size(*(GBytes **)right);
}

static void owe(Outlet *outlet, GBytes *triple) {
    if (outlet->owed->len == MAX_OWED_TRIPLES) {
        g_ptr_array_sort(outlet->owed, compare_sizes);
        g_ptr_array_set_size(outlet->owed, MAX_OWED_TRIPLES / 2);
    }
    g_ptr_array_add(outlet->owed, g_bytes_ref(triple));
}

Outlet *exchange_open(Exchange *exchange) {
    Outlet *outlet = g_new(Outlet, 1);
    outlet->owed = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, exchange->pool);
    for (void *triple = NULL; g_hash_table_iter_next(&iterator, &triple, NULL);) {
        owe(outlet, triple);
    }
    g_ptr_array_add(exchange->outlets, outlet);
    return outlet;
}

void exchange_close(Exchange *exchange, Outlet *outlet) {
    g_ptr_array_remove(exchange->outlets, outlet);
}

static bool add_triple(Exchange *exchange, GBytes *triple, const Outlet *source) {
    size_t size = g_bytes_get_size(triple);
    if (size == 0 || size > MAX_TRIPLE_BYTES || g_hash_table_contains(exchange->pool, triple)) {
        return false;
    }
    /* A tree has no cycle, so a triple that is forgotten does not go round for ever. */
    if (g_hash_table_size(exchange->pool) == MAX_POOLED_TRIPLES) {
        g_hash_table_remove_all(exchange->pool);
    }
    g_hash_table_add(exchange->pool, g_bytes_ref(triple));
    for (unsigned i = 0; i < exchange->outlets->len; i++) {
        if (exchange->outlets->pdata[i] != source) {
            owe(exchange->outlets->pdata[i], triple);
        }
    }
    return true;
}

unsigned exchange_add(Exchange *exchange, const json_t *triples, const Outlet *source) {
    unsigned added = 0;
    for (size_t i = 0; i < json_array_size(triples); i++) {
        g_autoptr(GBytes) triple = json_to_blob(json_array_get(triples, i));
        added += add_triple(exchange, triple, source);
    }
    return added;
}

bool outlet_is_owed(const Outlet *outlet) { return outlet->owed->len > 0; }

json_t *outlet_take_batch(Outlet *outlet, size_t budget) {
    g_ptr_array_sort(outlet->owed, compare_sizes);
    json_t *batch = json_array();
    unsigned count = 0;
    while (count < outlet->owed->len && g_bytes_get_size(outlet->owed->pdata[count]) <= budget) {
        budget -= g_bytes_get_size(outlet->owed->pdata[count]);
        json_array_append_new(batch, json_from_blob(outlet->owed->pdata[count++]));
    }
    g_ptr_array_remove_range(outlet->owed, 0, count);
    return batch;
}
