#include "shared/term/thread_name.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

enum { FIRST_CREATED = THREAD_MAIN + 1 };

static GHashTable *names;  /* ThreadOrigin * -> ThreadName */
static GPtrArray *origins; /* ThreadOrigin *, from FIRST_CREATED on */

static guint origin_hash(gconstpointer key) {
    const ThreadOrigin *origin = key;
    return (origin->parent * 0x9E3779B1U + origin->step) * 0x85EBCA6BU + origin->occurrence;
}

static gboolean origin_equal(gconstpointer left, gconstpointer right) {
    return memcmp(left, right, sizeof(ThreadOrigin)) == 0;
}

uint32_t thread_name_count(void) { return FIRST_CREATED + (origins == NULL ? 0 : origins->len); }

ThreadName thread_name(ThreadOrigin origin) {
    if (names == NULL) {
        names = g_hash_table_new(origin_hash, origin_equal);
        origins = g_ptr_array_new();
    }
    ThreadName name = GPOINTER_TO_UINT(g_hash_table_lookup(names, &origin));
    if (name == THREAD_NONE) {
        name = thread_name_count();
        ThreadOrigin *kept = g_memdup2(&origin, sizeof origin);
        g_ptr_array_add(origins, kept);
        g_hash_table_insert(names, kept, GUINT_TO_POINTER(name));
    }
    return name;
}

ThreadOrigin thread_origin(ThreadName name) {
    assert(name >= FIRST_CREATED && name < thread_name_count());
    return *(const ThreadOrigin *)g_ptr_array_index(origins, name - FIRST_CREATED);
}
