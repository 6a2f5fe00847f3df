#include "cluster/ranks.h"

#include <dlfcn.h>
#include <sched.h>

#include "cluster/hub.h"
#include "cluster/launcher.h"

enum { NAME_BYTES = 128 };

typedef struct {
    char host[NAME_BYTES];
    char processors[NAME_BYTES]; /* equal for ranks on one host that may use the same ones */
} Whereabouts;

/* Where `cmake --install` puts it, unless it lies beside the program, as in the build folder. */
static char *module_path(void) {
    static const char name[] = "libfacet_mpi.so";
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program != NULL ? program : "/");
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    return g_file_test(beside, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&beside)
               : g_build_filename(folder, "../lib/facet", name, NULL);
}

const Transport *ranks_load_transport(GError **error) {
    g_autofree char *path = module_path();
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL); /* MPI's own plugins need its symbols */
    const Transport *transport = module == NULL ? NULL : dlsym(module, "facet_transport");
    if (transport == NULL || !g_str_equal(transport->version, FACET_VERSION)) {
        g_set_error(error, HUB_ERROR, 0, "cannot load MPI: %s",
                    transport == NULL ? dlerror() : "the module is of another version");
        return NULL;
    }
    return transport;
}

static Whereabouts own_whereabouts(void) {
    cpu_set_t allowed = {0};
    sched_getaffinity(0, sizeof allowed, &allowed);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)&allowed, sizeof allowed);
    g_checksum_update(checksum, (const guchar *)g_get_host_name(), -1);
    Whereabouts own = {0};
    g_strlcpy(own.host, launcher_host(), sizeof own.host);
    g_strlcpy(own.processors, g_checksum_get_string(checksum), sizeof own.processors);
    return own;
}

/* Adds `amount` to the count of `name`, and returns what it was. */
static unsigned tally(GHashTable *counts, char *name, unsigned amount) {
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
    g_hash_table_insert(counts, name, GUINT_TO_POINTER(count + amount));
    return count;
}

static void append_seats(Whereabouts *all, uint32_t count, GArray *seats) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t rank = 0; rank < count; rank++) {
        Seat seat = {g_intern_string(all[rank].host),
                     .index = tally(counts, all[rank].processors, 1)};
        g_array_append_val(seats, seat);
        tally(counts, all[rank].host, 1);
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        Seat *seat = &g_array_index(seats, Seat, rank);
        seat->host_workers = tally(counts, all[rank].host, 0);
        seat->count = tally(counts, all[rank].processors, 0);
    }
}

/* Open MPI spends 0.2 s on looking for fast interconnects, which a job on one machine cannot use.
 */
static void spare_lone_machine(void) {
    const char *size = g_getenv("OMPI_COMM_WORLD_SIZE");
    if (size != NULL && g_strcmp0(size, g_getenv("OMPI_COMM_WORLD_LOCAL_SIZE")) == 0) {
        g_setenv("OMPI_MCA_pml", "ob1", false);
        g_setenv("OMPI_MCA_btl", "^ofi,openib,uct,usnic", false);
    }
}

uint32_t ranks_start(const Transport *transport, uint32_t *own_rank, GArray *seats) {
    Whereabouts own = own_whereabouts();
    spare_lone_machine();
    uint32_t count = transport->start(own_rank);
    g_autofree Whereabouts *all = g_new0(Whereabouts, *own_rank == 0 ? count : 0);
    transport->gather(&own, all, sizeof own);
    if (*own_rank == 0) {
        append_seats(all, count, seats);
    }
    return count;
}
