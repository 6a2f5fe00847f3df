#include "portfolio/explore/exhaust.h"

#include "portfolio/explore/trace.h"

enum {
    QUEUE_TO_SPLIT = 256, /* for each part */
    BATCH = 32,           /* successors that are stored together */
    PAIRS_PER_STEP = 2,   /* checks for a race that cost as much as one step */
    STATES_BEFORE_CACHE = 16,
    MAX_DOUBTS = 4, /* for each probe */
};

typedef struct {
    uint32_t start, length, hash;
    PoolId parent;
    Rest rest;
} Successor;

struct Exhaustion {
    ExhaustionPlan plan;
    Graph *graph;
    Inspector inspector;
    Pool states;
    PoolId current; /* the state that is being expanded */
    PoolId next;
    PoolId level_end; /* where the states of the next depth begin */
    uint32_t depth;
    PoolId woken; /* 0, or a state to expand again before `next` */
    uint64_t expanded_count, thread_visits;
    /* The states that were queued when the space was split are dealt out to the parts in turn. */
    PoolId dealt_end;
    /* Successors wait here while their buckets are fetched. */
    uint64_t *words;
    size_t word_count, word_capacity;
    Successor *successors;
    size_t successor_count, successor_capacity;
    GArray *probes; /* Probe: of the violation in hand */
    StepKind kind;
    uint8_t *doubts; /* by step, and last for deadlocks with no probe: failures to replay */
};

static void hold_successor(Graph *graph, void *context) {
    Exhaustion *self = context;
    size_t needed = self->word_count + packer_bound(&graph->packer);
    if (needed > self->word_capacity) {
        self->word_capacity = 2 * needed;
        self->words = g_renew(uint64_t, self->words, self->word_capacity);
    }
    if (self->successor_count == self->successor_capacity) {
        self->successor_capacity = 2 * self->successor_capacity + 16;
        self->successors = g_renew(Successor, self->successors, self->successor_capacity);
    }
    uint64_t *words = self->words + self->word_count;
    uint32_t length = packer_pack(&graph->packer, words);
    self->successors[self->successor_count++] = (Successor){
        .start = (uint32_t)self->word_count,
        .length = length,
        .parent = self->current,
        .rest = graph->slumber ? slumber_end_edge(graph->slumber, &graph->packer) : (Rest){0}};
    self->word_count += length;
}

/* Returns whether any successor of the current state is still to be expanded. */
static bool store_successors(Exhaustion *self) {
    for (size_t i = 0; i < self->successor_count; i++) {
        Successor *successor = &self->successors[i];
        successor->hash = pool_hash(self->words + successor->start, successor->length);
        pool_prefetch(&self->states, successor->hash);
    }
    Slumber *slumber = self->graph->slumber;
    bool has_later = false;
    for (size_t i = 0; i < self->successor_count; i++) {
        Successor successor = self->successors[i];
        size_t end = self->states.used;
        PoolId id = pool_add_hashed(&self->states, self->words + successor.start, successor.length,
                                    successor.hash);
        if (id == end) {
            pool_entry(&self->states, id)->tag = successor.parent;
        }
        bool is_queued =
            slumber ? slumber_arrive(slumber, id, id == end, successor.rest) : id > self->current;
        has_later |= is_queued && successor.parent == self->current;
    }
    self->successor_count = self->word_count = 0;
    return has_later;
}

static bool note_violation(const Violation *violation, Value condition G_GNUC_UNUSED,
                           void *context) {
    Exhaustion *self = context;
    StepId step = violation_key(self->plan.layout->program, violation);
    if (self->doubts[step] == MAX_DOUBTS) {
        return false;
    }
    self->doubts[step]++;
    self->kind = violation->kind;
    g_array_set_size(self->probes, 0);
    g_array_append_vals(self->probes, violation->probes, violation->count);
    return true;
}

Exhaustion *exhaustion_new(const ExhaustionPlan *plan) {
    Exhaustion *self = g_new0(Exhaustion, 1);
    self->plan = *plan;
    self->graph = graph_new(plan->layout, plan->pruning.uses_persistent_sets, plan->thread_limit);
    if (plan->pruning.uses_sleep_sets) {
        g_assert(plan->pruning.part_count <= 1);
        self->graph->slumber = slumber_new(plan->layout->program, plan->pruning.order);
    }
    self->graph->emit = hold_successor;
    self->graph->context = self;
    self->inspector = (Inspector){.world = self->graph->world,
                                  .paths = self->graph->cases.paths,
                                  .cases = &self->graph->cases,
                                  .report = note_violation,
                                  .context = self};
    inspector_init(&self->inspector);
    self->probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    self->doubts = g_new0(uint8_t, plan->layout->program->steps->len + 1);
    pool_init(&self->states);
    self->next = POOL_FIRST;
    hold_successor(self->graph, self);
    store_successors(self);
    return self;
}

void exhaustion_free(Exhaustion *self) {
    inspector_release(&self->inspector);
    g_clear_pointer(&self->graph->slumber, slumber_free);
    g_clear_pointer(&self->graph->move_cache, move_cache_free);
    graph_free(self->graph);
    pool_release(&self->states);
    g_array_unref(self->probes);
    g_free(self->words);
    g_free(self->successors);
    g_free(self->doubts);
    g_free(self);
}

static Witness confirm(Exhaustion *self, PoolId state) {
    Violation violation = {self->kind, (const Probe *)self->probes->data, self->probes->len};
    Sketch sketch = trace_back(self->graph, &self->states, state, &violation);
    Witness witness = witness_from_sketch(self->plan.exact, &sketch);
    g_array_unref(sketch.events);
    g_array_unref(sketch.draws);
    return witness;
}

/* Nothing before the split depends on the process, but for a question that Z3 gave up on. */
bool exhaustion_is_common(const Exhaustion *self) {
    return self->dealt_end == 0 && !paths_have_given_up(self->graph->cases.paths);
}

static bool is_own(Exhaustion *self, PoolId state) {
    uint32_t part_count = self->plan.pruning.part_count;
    if (part_count <= 1) {
        return true;
    }
    if (exhaustion_is_common(self) &&
        self->states.count - self->expanded_count >= (uint64_t)QUEUE_TO_SPLIT * part_count) {
        self->dealt_end = (PoolId)self->states.used;
    }
    return state >= self->dealt_end || self->expanded_count % part_count == self->plan.pruning.part;
}

/* Returns false, and expands nothing, if the state has a violation that is worth confirming. */
static bool visit(Exhaustion *self, PoolId state) {
    Graph *graph = self->graph;
    self->current = state;
    if (!graph->move_cache && !graph->slumber && self->expanded_count >= STATES_BEFORE_CACHE) {
        graph->move_cache =
            move_cache_new(&graph->packer, persistence_private_variables(graph->persistence));
    }
    graph_load(graph, pool_entry(&self->states, state)->words);
    self->thread_visits += graph->world->thread_count;
    if (graph_inspect(graph, &self->inspector)) {
        return false;
    }
    if (graph->slumber) {
        slumber_load(graph->slumber, state, graph->world);
    }
    bool is_partial = graph_choose(graph);
    graph_expand(graph, true);
    if (is_partial && !store_successors(self)) {
        graph_expand(graph, false);
    }
    return true;
}

static uint64_t effort_of(const Exhaustion *self) {
    const Graph *graph = self->graph;
    return graph->step_count + self->thread_visits + (graph->pair_count / PAIRS_PER_STEP) +
           paths_effort(graph->cases.paths);
}

static void move_on(Exhaustion *self) {
    Slumber *slumber = self->graph->slumber;
    if (self->woken == 0) {
        self->next = pool_next(&self->states, self->next);
        self->expanded_count++;
    }
    bool ends_level = self->next >= self->level_end;
    if (ends_level || self->successor_count >= BATCH || slumber) {
        store_successors(self);
    }
    if (ends_level) {
        self->level_end = (PoolId)self->states.used;
        self->depth++;
    }
    self->woken = slumber ? slumber_take_woken(slumber) : 0;
}

ExhaustionStatus exhaustion_advance(Exhaustion *self, uint64_t effort, Witness *witness) {
    uint64_t end = effort_of(self) + effort;
    while (self->woken != 0 || self->next < self->states.used) {
        if (effort_of(self) >= end) {
            return EXHAUSTION_PAUSED;
        }
        PoolId state = self->woken != 0 ? self->woken : self->next;
        if (is_own(self, state) && !visit(self, state)) {
            *witness = confirm(self, state);
            return witness->schedule ? EXHAUSTION_REFUTED : EXHAUSTION_DOUBTED;
        }
        move_on(self);
    }
    return EXHAUSTION_COMPLETE;
}

ExhaustionTally exhaustion_tally(const Exhaustion *self) {
    const Graph *graph = self->graph;
    return (ExhaustionTally){.states = self->states.count,
                             .steps = graph->step_count,
                             .bytes = pool_bytes(&self->states) + pool_bytes(&graph->packer.parts) +
                                      pool_bytes(&graph->world->calculator.arrays),
                             .solver_calls = paths_solver_calls(graph->cases.paths),
                             .effort = effort_of(self),
                             .symbolic_effort = paths_effort(graph->cases.paths),
                             .depth = self->depth,
                             .has_hit_limit = graph->has_hit_limit};
}
