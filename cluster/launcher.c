#include "cluster/launcher.h"

#include <glib.h>

/* SLURM_PROCID is no sign of a launcher: a lone run in a batch script has it too. */
static const char *rank_text(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    const char *text = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names) && text == NULL; i++) {
        text = g_getenv(names[i]);
    }
    return text;
}

bool launcher_is_present(void) { return rank_text() != NULL; }

unsigned launcher_rank(void) {
    return launcher_is_present() ? (unsigned)g_ascii_strtoull(rank_text(), NULL, 10) : 0;
}

/* Under srun, Slurm's name for the node. mpirun may pass on that of the node where it started. */
const char *launcher_host(void) {
    const char *node =
        g_getenv("OMPI_COMM_WORLD_RANK") == NULL ? g_getenv("SLURMD_NODENAME") : NULL;
    return node != NULL ? node : g_get_host_name();
}

static uint64_t number_in(const char *variable) {
    const char *text = g_getenv(variable);
    return text != NULL ? g_ascii_strtoull(text, NULL, 10) : 0;
}

uint64_t launcher_memory_bytes(void) {
    uint64_t megabytes = number_in("SLURM_MEM_PER_NODE");
    if (megabytes == 0) {
        megabytes = number_in("SLURM_MEM_PER_CPU") * number_in("SLURM_CPUS_ON_NODE");
    }
    return megabytes != 0 ? megabytes << 20U : UINT64_MAX;
}
