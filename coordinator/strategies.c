/* facet strategies: the axes, and who would get what. */
#include "cluster/topology.h"
#include "coordinator/commands.h"
#include "portfolio/agenda.h"

static void print_axis(const Axis *axis) {
    printf("  %s: %s\n", axis->name, axis->help);
    for (unsigned i = 0; i < axis->value_count; i++) {
        g_autoptr(GString) value = g_string_new(NULL);
        axis_value_print(value, &axis->values[i]);
        printf("    %-16s%s\n", value->str, axis->values[i].help);
    }
}

static void print_engines(void) {
    for (const Engine *const *engine = engines; *engine != NULL; engine++) {
        printf("engine=%s: %s\n", (*engine)->name, (*engine)->help);
        for (unsigned i = 0; i < engine_axis_count(*engine); i++) {
            print_axis((*engine)->axes[i]);
        }
        g_autoptr(GPtrArray) refusals = engine_refusals(*engine);
        for (unsigned i = 0; i < refusals->len; i++) {
            printf("  refused: %s\n", (const char *)refusals->pdata[i]);
        }
        puts("");
    }
}

static void print_strategy(const Strategy *strategy) {
    printf("%s", strategy_name(strategy));
    if (strategy->part_count > 1) {
        printf(" (part %u of %u)", strategy->part + 1, strategy->part_count);
    }
    if (strategy->seed != 0) {
        printf(" (seed +%" G_GUINT64_FORMAT ")", strategy->seed);
    }
    puts("");
}

static void print_place(unsigned worker, unsigned workers) {
    g_autoptr(json_t) place = topology_plan(worker, workers);
    g_autofree char *cpus = json_dumps(json_object_get(place, "cpus"), JSON_COMPACT);
    printf("  worker %u, NUMA node %d, CPUs %s: ", worker,
           (int)json_get_integer(place, "numa_node"), cpus);
}

/* The engines for liveness and for graphs join in only if they are asked for. */
static GArray *proposals_for_safety(const Space *space, bool is_chosen) {
    GArray *proposals = space_propose(space, NULL);
    for (unsigned i = proposals->len; !is_chosen && i-- > 0;) {
        const Engine *engine = g_array_index(proposals, Strategy, i).engine;
        if (engine->is_for_liveness || engine->is_for_rewriting) {
            g_array_remove_index(proposals, i);
        }
    }
    return proposals;
}

int command_strategies(const Options *options, char *const *arguments G_GNUC_UNUSED,
                       GError **error) {
    Space *space = space_new((char **)options->strategies->pdata, error);
    if (space == NULL) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GArray) proposals = proposals_for_safety(space, options->strategies->len > 0);
    g_autoptr(Agenda) agenda = agenda_new(space, proposals);
    unsigned workers = options->workers != 0 ? options->workers : topology_core_count();
    agenda_fill(agenda, workers);
    print_engines();
    puts("Who would start with what (each engine fits its proposals to the program):");
    for (unsigned worker = 0; worker < workers || agenda_has_waiting(agenda); worker++) {
        if (worker < workers) {
            print_place(worker, workers);
        } else {
            printf("  then, by turns: ");
        }
        const Entry *entry = agenda_next_turn(agenda, worker, NULL).entry;
        if (entry != NULL) {
            print_strategy(&entry->strategy);
        } else {
            puts("idle");
        }
    }
    return EXIT_SUCCESS;
}
