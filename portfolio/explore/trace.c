#include "portfolio/explore/trace.h"

#include <string.h>

typedef struct {
    Sketch sketch;
    GArray *numbers; /* by thread of the loaded state: its number in the sketch */
    uint32_t created;
    const PoolEntry *target; /* NULL once it is found */
} Tracer;

static uint32_t number_of(const Tracer *tracer, uint32_t thread) {
    return thread == NO_ID ? NO_ID : g_array_index(tracer->numbers, uint32_t, thread);
}

static void copy_journal(Tracer *tracer, const World *world) {
    uint32_t drawn = 0;
    for (guint i = 0; i < world->events->len; i++) {
        Event event = g_array_index(world->events, Event, i);
        for (; drawn < event.draw_end; drawn++) {
            g_array_append_val(tracer->sketch.draws,
                               g_array_index(world->calculator.draws, Draw, drawn));
        }
        event = (Event){number_of(tracer, event.thread), event.step,
                        number_of(tracer, event.joined), tracer->sketch.draws->len};
        g_array_append_val(tracer->sketch.events, event);
    }
}

static void compare_successor(Graph *graph, void *context) {
    Tracer *tracer = context;
    g_autofree uint64_t *words = g_new(uint64_t, packer_bound(&graph->packer));
    uint32_t length = packer_pack(&graph->packer, words);
    if (!tracer->target || tracer->target->length != length ||
        memcmp(tracer->target->words, words, length * sizeof *words) != 0) {
        return;
    }
    tracer->target = NULL;
    for (; tracer->numbers->len < graph->world->thread_count; tracer->created++) {
        g_array_append_val(tracer->numbers, tracer->created);
    }
    copy_journal(tracer, graph->world);
    GArray *sorted = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < graph->packer.thread_count; i++) {
        uint32_t number = number_of(tracer, graph->packer.threads[i].thread);
        g_array_append_val(sorted, number);
    }
    g_array_unref(tracer->numbers);
    tracer->numbers = sorted;
}

static void trace_edge(Graph *graph, Tracer *tracer, const PoolEntry *from, const PoolEntry *to) {
    tracer->target = to;
    graph_load(graph, from->words);
    graph_choose(graph);
    graph_expand(graph, true);
    if (tracer->target) {
        graph_expand(graph, false);
    }
    g_assert(!tracer->target);
}

Sketch trace_back(Graph *graph, const Pool *states, PoolId last, const Violation *violation) {
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (PoolId id = last; id != 0; id = pool_entry(states, id)->tag) {
        g_ptr_array_add(chain, pool_entry(states, id));
    }
    Tracer tracer = {.sketch = {g_array_new(FALSE, FALSE, sizeof(Event)),
                                g_array_new(FALSE, FALSE, sizeof(Draw)), violation->count,
                                violation->kind},
                     .numbers = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
                     .created = 1};
    g_array_set_size(tracer.numbers, 1);
    Graph before = *graph;
    graph->slumber = NULL;
    graph->move_cache = NULL;
    graph->emit = compare_successor;
    graph->context = &tracer;
    world_keep_journal(graph->world);
    for (guint i = chain->len - 1; i > 0; i--) {
        trace_edge(graph, &tracer, chain->pdata[i], chain->pdata[i - 1]);
    }
    world_drop_journal(graph->world);
    graph->slumber = before.slumber;
    graph->move_cache = before.move_cache;
    graph->emit = before.emit;
    graph->context = before.context;
    for (uint32_t i = 0; i < violation->count; i++) {
        Probe probe = violation->probes[i];
        Event event = {number_of(&tracer, probe.thread), probe.action->step->id, NO_ID, 0};
        g_array_append_val(tracer.sketch.events, event);
    }
    g_array_unref(tracer.numbers);
    return tracer.sketch;
}
