/* The real coordinator among simulated workers: `simulate [WORKERS]`. No transport is involved, and
 * the times include the simulation's own work, which is about as much as the coordinator's. */
#include <unistd.h>

#include "portfolio/engine.h"
#include "shared/system/process.h"
#include "tests/support/simulation.h"

enum { DEFAULT_WORKERS = 4096, WORKERS_PER_HOST = 64, PROGRAM_BYTES = 20000, SLICES = 20 };

typedef struct {
    unsigned workers;
    double dealt_s, sliced_s; /* processor time when all had begun, and when all slices were over */
    uint64_t bytes_when_dealt, bytes_when_sliced;
} Progress;

/* Every search uses up its slices, and then one finds a bug. */
static void script(Simulation *simulation, uint32_t worker, const json_t *turn) {
    Progress *progress = simulation->context;
    unsigned turns = simulation->received[MESSAGE_TURN];
    uint64_t bytes = simulation->bytes_down + simulation->bytes_up;
    if (turns == progress->workers) {
        progress->dealt_s = process_cpu_s(getpid());
        progress->bytes_when_dealt = bytes;
    }
    if (turns <= SLICES * progress->workers) {
        simulation_answer(
            simulation, worker, turn, MESSAGE_REPORT,
            json_pack("{sf sf sb}", "worker_cpu_s", 1.0, "cpu_s", 1.0, "is_due", true));
    } else if (turns == (SLICES + 1) * progress->workers) {
        progress->sliced_s = process_cpu_s(getpid());
        progress->bytes_when_sliced = bytes;
        simulation_answer(simulation, worker, turn, MESSAGE_OUTCOME,
                          json_pack("{si ss}", "verdict", VERDICT_FALSE, "schedule", ""));
    }
}

int main(int count, char **words) {
    Progress progress = {.workers =
                             count > 1 ? (unsigned)strtoul(words[1], NULL, 10) : DEFAULT_WORKERS};
    if (progress.workers == 0) {
        (void)fputs("usage: simulate [WORKERS]\n", stderr);
        return EXIT_BAD_INPUT;
    }
    Simulation simulation = {.proposal = "engine=refine",
                             .program_bytes = PROGRAM_BYTES,
                             .script = script,
                             .context = &progress};
    g_autoptr(json_t) figures =
        simulate(&simulation, progress.workers, WORKERS_PER_HOST, (char *[]){NULL});
    printf("%u simulated workers, a program of %d bytes: %s\n", progress.workers, PROGRAM_BYTES,
           json_get_string(figures, "verdict"));
    printf("dealing: %.0f ms of processor time, %.0f bytes for each worker\n",
           1000 * progress.dealt_s, (double)progress.bytes_when_dealt / progress.workers);
    printf("load at one slice a second: %.1f%% of a core, %.0f bytes a second for each worker\n",
           100 * (progress.sliced_s - progress.dealt_s) / SLICES,
           (double)(progress.bytes_when_sliced - progress.bytes_when_dealt) / SLICES /
               progress.workers);
    printf("stopping: %.0f ms\n", 1000 * json_get_number(figures, "stop_s"));
    return EXIT_SUCCESS;
}
