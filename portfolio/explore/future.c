#include "portfolio/explore/future.h"

#include <string.h>

enum { MAX_TABLE_ENTRIES = 1 << 19 };

typedef struct {
    GateSet closed;
    Conduct futures[];
} Table;

struct Futures {
    const Footprints *footprints;
    GArray *order;      /* LocationId: successors first, as far as cycles allow */
    GHashTable *tables; /* Table, by `closed` */
    const Table *open, *last;
};

/* A step has two successors: where it leads, and where the thread that it starts begins. */
static LocationId successor(const Program *program, const Step *step, unsigned which) {
    if (which == 0) {
        return step->to;
    }
    return step->kind == STEP_CREATE ? program_routine(program, step->started)->entry : NO_ID;
}

static GArray *successors_first(const Program *program) {
    GArray *order = g_array_new(FALSE, FALSE, sizeof(LocationId));
    g_autofree LocationId *stack = g_new(LocationId, program->locations->len);
    g_autofree uint32_t *edges_seen = g_new0(uint32_t, program->locations->len);
    g_autofree bool *is_seen = g_new0(bool, program->locations->len);
    size_t depth = 0;
    stack[depth++] = program_routine(program, 0)->entry;
    is_seen[stack[0]] = true;
    while (depth > 0) {
        LocationId id = stack[depth - 1];
        const Location *location = program_location(program, id);
        uint32_t edge = edges_seen[id]++;
        if (edge == 2 * location->step_count) {
            g_array_append_val(order, id);
            depth--;
            continue;
        }
        LocationId next =
            successor(program, program_step(program, location->first_step + edge / 2), edge % 2);
        if (next != NO_ID && !is_seen[next]) {
            is_seen[next] = true;
            stack[depth++] = next;
        }
    }
    return order;
}

static void merge(Conduct *into, const Conduct *from) {
    footprint_merge(&into->does, &from->does);
    into->gates |= from->gates;
}

static Conduct future_of(const Footprints *footprints, const Table *table, LocationId id) {
    const Program *program = footprints->program;
    const Location *location = program_location(program, id);
    Conduct future = {0};
    for (StepId step = location->first_step; step < location->first_step + location->step_count;
         step++) {
        if (footprints->steps[step].gates & table->closed) {
            continue;
        }
        merge(&future, &footprints->steps[step]);
        for (unsigned which = 0; which < 2; which++) {
            LocationId next = successor(program, program_step(program, step), which);
            if (next != NO_ID) {
                merge(&future, &table->futures[next]);
            }
        }
    }
    return future;
}

static const Table *add_table(Futures *futures, GateSet closed) {
    guint location_count = futures->footprints->program->locations->len;
    Table *table = g_malloc0(sizeof *table + location_count * sizeof(Conduct));
    table->closed = closed;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (guint i = 0; i < futures->order->len; i++) {
            LocationId id = g_array_index(futures->order, LocationId, i);
            Conduct future = future_of(futures->footprints, table, id);
            has_changed |= memcmp(&future, &table->futures[id], sizeof future) != 0;
            table->futures[id] = future;
        }
    }
    g_hash_table_add(futures->tables, table);
    return table;
}

Futures *futures_new(const Footprints *footprints) {
    Futures *futures = g_new(Futures, 1);
    *futures =
        (Futures){.footprints = footprints,
                  .order = successors_first(footprints->program),
                  .tables = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    futures->open = futures->last = add_table(futures, 0);
    return futures;
}

void futures_free(Futures *futures) {
    g_array_unref(futures->order);
    g_hash_table_unref(futures->tables);
    g_free(futures);
}

const Conduct *futures_behind(Futures *futures, GateSet closed) {
    if (closed == 0) {
        return futures->open->futures;
    }
    if (futures->last->closed != closed) {
        const Table *table = g_hash_table_lookup(futures->tables, &closed);
        size_t entries = (size_t)g_hash_table_size(futures->tables) * futures->order->len;
        if (!table) {
            table = entries < MAX_TABLE_ENTRIES ? add_table(futures, closed) : futures->open;
        }
        futures->last = table;
    }
    return futures->last->futures;
}
