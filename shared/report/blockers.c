#include "shared/report/blockers.h"

#include "shared/run/replay.h"

enum { MAX_WAITS = 20 };

typedef struct {
    ThreadName thread;
    Term condition; /* the probe's guard, with the thread's last values for its locals */
    bool holds;
} Wait;

typedef struct {
    const Program *program;
    Wait waits[MAX_WAITS];
    unsigned count;
    const Machine *machine;
    ThreadName mover;
    GHashTable *blockers;
} Search;

static Term freeze_local(Term variable, void *context) {
    const Search *search = context;
    Number value = 0;
    if (program_variable(search->program, variable->symbol.variable)->kind == VARIABLE_SHARED ||
        !machine_evaluate(search->machine, search->mover, variable, &value)) {
        return NULL;
    }
    return variable->sort == SORT_BOOLEAN ? term_boolean(value != 0) : term_integer(value);
}

static void collect_wait(const Machine *machine, const Move *move, void *context) {
    Search *search = context;
    const Step *step = program_step(search->program, move->step);
    search->machine = machine;
    search->mover = move->thread;
    if (step->kind == STEP_BLOCKED && search->count < MAX_WAITS) {
        Term condition = term_substitute(step->guard, freeze_local, search);
        search->waits[search->count++] = (Wait){move->thread, condition, true};
    }
}

static void blame_last_mover(const Machine *machine, const Move *move, void *context) {
    Search *search = context;
    for (Wait *wait = search->waits; wait < search->waits + search->count; wait++) {
        Number value = 0;
        bool holds = machine_evaluate(machine, move->thread, wait->condition, &value) && value != 0;
        if (holds && !wait->holds) {
            g_hash_table_insert(search->blockers, GUINT_TO_POINTER(wait->thread),
                                GUINT_TO_POINTER(search->mover));
        }
        wait->holds = holds;
    }
    search->mover = move->thread;
}

GHashTable *find_blockers(const Program *program, const Schedule *schedule) {
    Search search = {.program = program, .blockers = g_hash_table_new(NULL, NULL)};
    replay(program, schedule, collect_wait, &search);
    replay(program, schedule, blame_last_mover, &search);
    return search.blockers;
}
