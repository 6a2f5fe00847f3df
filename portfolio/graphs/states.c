#include "portfolio/graphs/states.h"

#include "shared/rewriting/inclusion.h"
#include "shared/rewriting/rewrite.h"

enum { EXTRA_NODES = 8, MAX_VARIANTS = 256, SHAPE_ROUNDS = 3 };

/* `numbers` describes the step, as in a run. Return false to stop. */
typedef bool (*StepVisitor)(NestedGraph *next, uint32_t rule, const GArray *numbers, void *context);

typedef struct {
    const States *states;
    uint32_t rule;
    GArray *numbers;
    guint next_number;
    StepVisitor visit;
    void *context;
} Stepper;

static uint32_t next_count(void *context) {
    Stepper *stepper = context;
    if (stepper->next_number == stepper->numbers->len) {
        g_array_append_val(stepper->numbers, (uint32_t){0});
    }
    return g_array_index(stepper->numbers, uint32_t, stepper->next_number++);
}

/* Counts through the numbers of copies like an odometer, whose wheels come and go. */
static bool visit_instances(Stepper *stepper, const NestedGraph *nested) {
    GArray *numbers = stepper->numbers;
    guint first = numbers->len;
    uint32_t max_nodes =
        MIN((stepper->states->system->initial->count + EXTRA_NODES) * stepper->states->max_copies,
            MAX_STATE_NODES);
    for (unsigned variant = 0; variant < MAX_VARIANTS; variant++) {
        stepper->next_number = first;
        NestedGraph *next = nested_instantiate(nested, next_count, stepper, max_nodes);
        if (next != NULL && !stepper->visit(next, stepper->rule, numbers, stepper->context)) {
            return false;
        }
        while (numbers->len > first &&
               ++g_array_index(numbers, uint32_t, numbers->len - 1) > stepper->states->max_copies) {
            g_array_set_size(numbers, numbers->len - 1);
        }
        if (numbers->len == first) {
            break;
        }
    }
    return true;
}

static bool visit_match(const NestedGraph *state, const uint32_t *match, void *context) {
    Stepper *stepper = context;
    const RewriteRule *rule = rewrite_rule(stepper->states->system, stepper->rule);
    if (rewrite_is_barred(state, rule, match, NULL)) {
        return true;
    }
    g_array_append_val(g_array_set_size(stepper->numbers, 0), stepper->rule);
    g_array_append_vals(stepper->numbers, match, rule->pre->count);
    g_autoptr(NestedGraph) next = rewrite_apply(state, rule, match, NULL, NULL);
    return visit_instances(stepper, next);
}

/* The visitor takes over each next state. A NULL state stands for "before the start". */
static void visit_steps(const States *states, const NestedGraph *state, StepVisitor visit,
                        void *context) {
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(uint32_t));
    Stepper stepper = {states, NO_ID, numbers, 0, visit, context};
    if (state == NULL) {
        visit_instances(&stepper, states->system->initial);
        return;
    }
    for (stepper.rule = 0; stepper.rule < states->system->rules->len; stepper.rule++) {
        const RewriteRule *rule = rewrite_rule(states->system, stepper.rule);
        if (!rewrite_matches(state, rule->pre, visit_match, &stepper)) {
            return;
        }
    }
}

static uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 31)) * UINT64_C(0x9e3779b97f4a7c15);
    return value ^ (value >> 29);
}

/* The same for isomorphic graphs, and seldom for others: colour refinement. */
static guint shape_of(const NestedGraph *graph) {
    g_autofree uint64_t *colours = g_new0(uint64_t, (2 * graph->count) + 1);
    uint64_t shape = 0;
    for (unsigned round = 0; round <= SHAPE_ROUNDS; round++) {
        const uint64_t *old = colours + ((size_t)(round % 2) * graph->count);
        uint64_t *new = colours + ((size_t)((round + 1) % 2) * graph->count);
        for (uint32_t node = 0; node < graph->count; node++) {
            new[node] = scramble(graph->nodes[node].label + 1);
            for (uint32_t other = 0; other < graph->count; other++) {
                Edges edges =
                    (*nested_edges(graph, node, other) * 7919) + *nested_edges(graph, other, node);
                new[node] += edges == 0 ? 0 : scramble(scramble(edges) + old[other]);
            }
            shape += scramble(new[node]);
        }
    }
    return (guint)shape;
}

static bool are_isomorphic(const NestedGraph *first, const NestedGraph *second) {
    return first->count == second->count && nested_includes(first, second, NO_ID, NULL);
}

typedef struct {
    States *states;
    uint32_t from;
} Expansion;

static uint32_t state_of(States *states, NestedGraph *graph) {
    guint shape = shape_of(graph);
    for (;; shape++) {
        uint32_t id =
            GPOINTER_TO_UINT(g_hash_table_lookup(states->by_shape, GUINT_TO_POINTER(shape)));
        if (id == 0) {
            break;
        }
        if (are_isomorphic(state_at(states, id - 1)->graph, graph)) {
            nested_free(graph);
            return id - 1;
        }
    }
    g_array_append_val(states->states, ((State){graph, states->passages->len, 0, 0}));
    g_hash_table_insert(states->by_shape, GUINT_TO_POINTER(shape),
                        GUINT_TO_POINTER(states->states->len));
    return states->states->len - 1;
}

static bool add_passage(NestedGraph *next, uint32_t rule, const GArray *numbers G_GNUC_UNUSED,
                        void *context) {
    const Expansion *expansion = context;
    Passage passage = {expansion->from, state_of(expansion->states, next), rule};
    g_array_append_val(expansion->states->passages, passage);
    return true;
}

States states_new(const RewriteSystem *system, uint32_t max_copies) {
    States states = {system, max_copies, g_array_new(false, false, sizeof(State)),
                     g_array_new(false, false, sizeof(Passage)), g_hash_table_new(NULL, NULL)};
    visit_steps(&states, NULL, add_passage, &(Expansion){&states, NO_ID});
    return states;
}

void states_clear(States *states) {
    for (uint32_t id = 0; id < states->states->len; id++) {
        nested_free(state_at(states, id)->graph);
    }
    g_array_unref(states->states);
    g_array_unref(states->passages);
    g_hash_table_unref(states->by_shape);
}

void states_expand(States *states, uint32_t id) {
    uint32_t first = states->passages->len;
    visit_steps(states, state_at(states, id)->graph, add_passage, &(Expansion){states, id});
    state_at(states, id)->first_exit = first;
    state_at(states, id)->exit_count = states->passages->len - first;
}

/* A stored state numbers its nodes in its own way, so each step is looked for again. */
typedef struct {
    const NestedGraph *wanted;
    uint32_t rule;
    NestedGraph *found;
    GArray *run;
} Retracing;

static bool retrace(NestedGraph *next, uint32_t rule, const GArray *numbers, void *context) {
    Retracing *retracing = context;
    if (rule != retracing->rule || !are_isomorphic(retracing->wanted, next)) {
        nested_free(next);
        return true;
    }
    retracing->found = next;
    g_array_append_vals(retracing->run, numbers->data, numbers->len);
    return false;
}

GArray *states_write_run(const States *states, const GArray *passages, uint32_t loop_index) {
    GArray *run = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(NestedGraph) state = NULL;
    for (guint i = 0; i < passages->len && (i == 0 || state != NULL); i++) {
        const Passage *passage = passage_at(states, g_array_index(passages, uint32_t, i));
        Retracing retracing = {state_at(states, passage->to)->graph, passage->rule, NULL, run};
        if (i == loop_index) {
            g_array_append_val(run, (uint32_t){RUN_LOOP_MARK});
        }
        visit_steps(states, state, retrace, &retracing);
        nested_free(state);
        state = retracing.found;
    }
    return run;
}
