#include "portfolio/termination/product.h"

#include "portfolio/termination/advance.h"
#include "portfolio/termination/compact.h"
#include "portfolio/termination/rewrite.h"
#include "portfolio/termination/turn.h"
#include "shared/program/queries.h"
#include "shared/simplify/sharing.h"

enum { MAX_LINKS = 3000000, MAX_CHOSEN_INPUTS = 3, MAX_INPUT_VALUES = 4 };

/* How many threads from one create step of one parent may be there at once. */
static const uint32_t MAX_SIBLINGS[] = {[TRACK_FEW] = 4, [TRACK_CONSTANTS] = 2, [TRACK_MANY] = 8};

typedef struct {
    Stepper stepper;
    Graph *graph;
    const Automaton *automaton;
    GHashTable *numbers; /* GraphNode * -> its number */
    bool has_turns;      /* the scheduler is fair, and has a choice */
    Sharing *sharing;    /* NULL unless any infinite run at all is a counterexample */
    /* Of the node that is being expanded. */
    uint32_t from;
    const GraphNode *node;
    Obligations idle; /* the turns of threads that are plainly disabled */
} Builder;

static guint hash_node(gconstpointer data) {
    const uint64_t *words = data;
    uint64_t hash = 0;
    for (size_t i = 0; i < node_size(data) / sizeof *words; i++) {
        hash = ((hash >> 29U) ^ hash ^ words[i]) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return (guint)(hash >> 32U);
}

static gboolean are_equal_nodes(gconstpointer left, gconstpointer right) {
    return node_size(left) == node_size(right) && memcmp(left, right, node_size(left)) == 0;
}

static uint32_t node_number(Builder *builder, const GraphNode *node) {
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(builder->numbers, node));
    if (number == NODE_START) {
        GraphNode *copy = g_memdup2(node, node_size(node));
        number = builder->graph->nodes->len;
        g_ptr_array_add(builder->graph->nodes, copy);
        g_hash_table_insert(builder->numbers, copy, GUINT_TO_POINTER(number));
    }
    return number;
}

static void add_link(Builder *builder, Link link, uint32_t to) {
    link.from = builder->from;
    link.to = to;
    if (!term_is_false(link.guard)) {
        g_array_append_val(builder->graph->system.links, link);
    }
}

/* Adds a link for each way in which the automaton can read the present state. Frees the target. */
static void add_advance(Builder *builder, Advance advance, Obligations grants) {
    const GArray *edges = builder->automaton->edges->pdata[builder->node->automaton_state];
    for (guint i = 0; advance.target != NULL && i < edges->len; i++) {
        const AutomatonEdge *edge = &g_array_index(edges, AutomatonEdge, i);
        Link link = advance.link;
        link.guard = term_and(link.guard, node_fold(builder->node, edge->letter));
        link.grants = grants | builder->idle | edge->kept << FIRST_PROMISE;
        advance.target->automaton_state = edge->target;
        if (!term_is_false(link.guard)) {
            add_link(builder, link, node_number(builder, advance.target));
        }
    }
    g_free(advance.target);
}

/* Under what condition the run so far breaks the formula, however it goes on. */
static Term is_formula_broken(const Builder *builder) {
    const GArray *edges = builder->automaton->edges->pdata[builder->node->automaton_state];
    Term is_broken = term_false();
    for (guint i = 0; i < edges->len; i++) {
        const AutomatonEdge *edge = &g_array_index(edges, AutomatonEdge, i);
        if (edge->settles) {
            is_broken = term_or(is_broken, node_fold(builder->node, edge->letter));
        }
    }
    return is_broken;
}

static void add_doubt(Builder *builder, uint32_t slot, const Step *step, const char *what) {
    Term guard =
        graph_read(builder->graph, builder->node, slot, term_and(step->guard, step->defined));
    /* A run is covered up to its undefined behaviour, although no lasso leads through that. */
    if (step->violated == PROPERTY_LTL) {
        guard = term_and(guard, is_formula_broken(builder));
    }
    if (term_is_false(guard)) {
        return;
    }
    g_autofree char *reason = step->position.line == 0
                                  ? g_strdup_printf("unsupported: %s", what)
                                  : g_strdup_printf("unsupported: %s:%u: %s", step->position.file,
                                                    step->position.line, what);
    Passage passage = {.first = NO_ID, .doubt = g_intern_string(reason)};
    add_link(builder, (Link){.guard = guard, .label = graph_add_passage(builder->graph, passage)},
             NODE_DOUBT);
}

/* An empty slot for a child of the thread in `parent`, or NO_ID. */
static uint32_t slot_for(Builder *builder, uint32_t parent, const Step *create) {
    Graph *graph = builder->graph;
    for (uint32_t i = 0; i < MAX_SIBLINGS[builder->stepper.tracking->level]; i++) {
        ThreadName name = thread_name((ThreadOrigin){graph->slots[parent].name, create->id, i});
        uint32_t slot = 0;
        while (slot < graph->slot_count && graph->slots[slot].name != name) {
            slot++;
        }
        if (slot == graph->slot_count && slot < MAX_SLOTS) {
            graph->slots[graph->slot_count++] = (Slot){name, create->id};
        }
        if (slot < MAX_SLOTS && builder->node->locations[slot] == NO_ID) {
            return slot;
        }
    }
    return NO_ID;
}

/* A thread that takes infinitely many steps takes infinitely many within one loop. */
static bool is_progress(const Program *program, const Step *step) {
    const Location *from = program_location(program, step->from);
    return !(program->properties & PROPERTY_THREAD_TERMINATION) ||
           (program_routine(program, from->routine)->must_end &&
            from->component == program_location(program, step->to)->component);
}

static bool is_worth_choosing(const Builder *builder, const Step *step, Term input) {
    const Program *program = builder->graph->program;
    const Variable *declared = program_variable(program, input->symbol.variable);
    bool is_narrow = input->sort == SORT_BOOLEAN ||
                     (input->sort == SORT_INTEGER && declared->low != NUMBER_MIN &&
                      declared->high < declared->low + MAX_INPUT_VALUES);
    for (uint32_t i = 0;
         declared->kind == VARIABLE_INPUT && is_narrow && i < step->assignment_count; i++) {
        const Assignment *assignment = &step->assignments[i];
        if (builder->stepper.tracking->is_tracked[assignment->variable] &&
            term_mentions(assignment->value, input)) {
            return true;
        }
    }
    return false;
}

/* Gives each value in turn to the narrow inputs, from the step's read number `next` on. */
static void add_choices(Builder *builder, Passage passage, uint32_t next, GArray *chosen) {
    const Program *program = builder->graph->program;
    const Step *step = program_step(program, passage.step);
    for (; next < step->read_count && chosen->len < MAX_CHOSEN_INPUTS; next++) {
        const Variable *input = program_variable(program, step->reads[next]);
        if (input->kind != VARIABLE_INPUT ||
            !is_worth_choosing(builder, step, program_term(program, step->reads[next]))) {
            continue;
        }
        bool is_boolean = input->sort == SORT_BOOLEAN;
        for (Number value = is_boolean ? 0 : input->low; value <= (is_boolean ? 1 : input->high);
             value++) {
            Change choice = {graph_variable(builder->graph, passage.slot, step->reads[next]),
                             is_boolean ? term_boolean(value != 0) : term_integer(value)};
            g_array_append_val(chosen, choice);
            add_choices(builder, passage, next + 1, chosen);
            g_array_set_size(chosen, chosen->len - 1);
        }
        return;
    }
    passage.chosen = graph_keep(builder->graph, chosen);
    passage.chosen_count = chosen->len;
    Obligations grants = obligation_bit(FIRST_TURN + passage.slot) |
                         (is_progress(program, step) ? obligation_bit(OBLIGATION_PROGRESS) : 0);
    add_advance(builder, advance_by(&builder->stepper, builder->node, passage), grants);
}

static void add_step(Builder *builder, uint32_t slot, const Step *step) {
    const Program *program = builder->graph->program;
    if (step->kind == STEP_FAIL && (step->violated == 0 || step->violated == PROPERTY_LTL)) {
        add_doubt(builder, slot, step,
                  step->message != NULL ? step->message : "something that is not modelled");
    }
    /* Only LTL cares about a run that ends. */
    if (step_is_probe(step) || (program_location(program, step->to)->kind == LOCATION_STOPPED &&
                                !(program->properties & PROPERTY_LTL))) {
        return;
    }
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(Change));
    Passage passage = {.length = 1,
                       .first = NO_ID,
                       .slot = slot,
                       .step = step->id,
                       .is_spurious = step->is_spurious};
    if (step->kind == STEP_JOIN) {
        for (; passage.partner < builder->graph->slot_count; passage.partner++) {
            add_choices(builder, passage, 0, chosen);
        }
        return;
    }
    passage.partner = step->kind == STEP_CREATE ? slot_for(builder, slot, step) : NO_ID;
    if (step->kind == STEP_CREATE && passage.partner == NO_ID) {
        /* The graph goes on as if the new thread never moved, which can still show a lasso. */
        add_doubt(builder, slot, step, "more threads than the search has room for");
    }
    add_choices(builder, passage, 0, chosen);
}

/* Weak fairness lets a thread off if it is disabled infinitely often. Where that depends on the
 * data, a link that only looks at them grants the turn; it is no progress. */
static void add_looks(Builder *builder) {
    for (uint32_t slot = 0; slot < MAX_SLOTS; slot++) {
        Link look = {.guard = builder->node->locations[slot] == NO_ID
                                  ? term_true()
                                  : node_is_disabled(builder->graph, builder->node, slot),
                     .grants = obligation_bit(FIRST_TURN + slot)};
        if (term_is_true(look.guard)) {
            builder->idle |= look.grants;
        } else {
            add_link(builder, look, builder->from);
        }
    }
}

static void add_rest(Builder *builder) {
    Advance rest = {{.guard = node_is_at_rest(builder->graph, builder->node)},
                    g_memdup2(builder->node, node_size(builder->node))};
    Obligations turns = (obligation_bit(MAX_SLOTS) - 1) << FIRST_TURN;
    add_advance(builder, rest, obligation_bit(OBLIGATION_PROGRESS) | turns);
}

/* Whether the thread surely has a step, and all its steps commute with all that others can do
 * first. Any infinite run can then be made to start with one of them: it is moved to the front, or
 * added. */
static bool can_go_first(const Builder *builder, uint32_t slot) {
    const Program *program = builder->graph->program;
    LocationId at = builder->node->locations[slot];
    const Location *location = at == NO_ID ? NULL : program_location(program, at);
    for (uint32_t i = 0; location != NULL && i < location->step_count; i++) {
        const Step *step = program_step(program, location->first_step + i);
        if (step->kind != STEP_MOVE || step->is_spurious ||
            program_location(program, step->to)->kind == LOCATION_ATOMIC ||
            program_location(program, step->to)->kind == LOCATION_STOPPED ||
            !sharing_is_private(builder->sharing, at, step)) {
            return false;
        }
    }
    return location != NULL && term_is_false(node_is_disabled(builder->graph, builder->node, slot));
}

static void expand(Builder *builder) {
    const Graph *graph = builder->graph;
    const Program *program = graph->program;
    const GraphNode *node = builder->node = graph_node(graph, builder->from);
    uint32_t atomic = node_atomic_slot(graph, node);
    builder->idle = 0;
    if (program->properties & PROPERTY_LTL) {
        add_rest(builder);
    }
    if (node_has_stopped(graph, node)) {
        return;
    }
    if (builder->has_turns && program->temporal.fairness == FAIRNESS_WEAK && atomic == NO_ID) {
        add_looks(builder);
    }
    uint32_t only = atomic;
    for (uint32_t slot = 0; builder->sharing != NULL && only == NO_ID && slot < graph->slot_count;
         slot++) {
        only = can_go_first(builder, slot) ? slot : NO_ID;
    }
    for (uint32_t slot = 0; slot < graph->slot_count; slot++) {
        if (node->locations[slot] != NO_ID && (only == NO_ID || only == slot)) {
            const Location *location = program_location(program, node->locations[slot]);
            for (uint32_t i = 0; i < location->step_count; i++) {
                add_step(builder, slot, program_step(program, location->first_step + i));
            }
        }
    }
}

/* False if the graph was left unfinished. */
static bool fill(Stepper stepper, const Automaton *automaton, Sharing *sharing) {
    Graph *graph = stepper.graph;
    FairSystem *system = &graph->system;
    g_autoptr(GHashTable) numbers = g_hash_table_new(hash_node, are_equal_nodes);
    Builder builder = {.stepper = stepper,
                       .graph = graph,
                       .automaton = automaton,
                       .numbers = numbers,
                       .sharing = sharing,
                       .has_turns = graph->program->temporal.fairness != FAIRNESS_NONE &&
                                    program_has_step(graph->program, STEP_CREATE)};
    stepper.tracking->has_shrunk = false;
    Advance start = advance_from_start(&stepper);
    add_link(&builder, start.link, node_number(&builder, start.target));
    g_free(start.target);
    builder.from = NODE_DOUBT;
    add_link(&builder, (Link){.guard = term_true(), .grants = ~(Obligations)0}, NODE_DOUBT);
    while (++builder.from < graph->nodes->len) {
        expand(&builder);
        if (stepper.tracking->has_shrunk || system->links->len > MAX_LINKS) {
            return false;
        }
    }
    system->node_count = graph->nodes->len;
    system->obligations = obligation_bit(FIRST_PROMISE + automaton->promise_count) - 1;
    if (builder.has_turns) {
        system->obligations |= (obligation_bit(graph->slot_count) - 1) << FIRST_TURN;
        system->excuse = graph_excuse;
    }
    return true;
}

Graph *product_build(const Program *program, TrackingLevel level, const char **reason) {
    Automaton *automaton = automaton_new(&program->temporal, reason);
    if (automaton == NULL) {
        return NULL;
    }
    g_auto(Tracking) tracking = tracking_new(program, level);
    Liveness *liveness = liveness_new(program);
    bool is_reduced =
        program->properties == PROPERTY_TERMINATION && program->temporal.formula == NULL &&
        program->temporal.fairness == FAIRNESS_NONE && program_has_step(program, STEP_CREATE);
    g_autoptr(Sharing) sharing = is_reduced ? sharing_new(program) : NULL;
    Graph *graph = NULL;
    do {
        graph = fair_graph_new(program);
        if (!fill((Stepper){graph, &tracking, liveness}, automaton, sharing)) {
            g_clear_pointer(&graph, fair_graph_free);
        }
    } while (graph == NULL && tracking.has_shrunk);
    liveness_free(liveness);
    automaton_free(automaton);
    if (graph == NULL) {
        *reason = "too many states";
    } else {
        graph_compact(graph);
    }
    return graph;
}
