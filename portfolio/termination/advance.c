#include "portfolio/termination/advance.h"

#include "portfolio/termination/turn.h"

typedef struct {
    const Stepper *stepper;
    const GraphNode *source;
    Passage passage;
    GArray *inputs;   /* Change: the chosen and the fresh ones */
    GArray *assigned; /* Change */
    LocationId locations[MAX_SLOTS];
} Taking;

static void add_change(GArray *changes, Term variable, Term value) {
    Change change = {variable, value};
    g_array_append_val(changes, change);
}

static Link link_of(const GArray *changes) {
    return (Link){.changes = (const Change *)changes->data, .change_count = changes->len};
}

static Term with_inputs(const Taking *taking, Term term) {
    Link inputs = link_of(taking->inputs);
    return link_apply(&inputs, term);
}

static Term read_term(const Taking *taking, Term term) {
    return with_inputs(
        taking, graph_read(taking->stepper->graph, taking->source, taking->passage.slot, term));
}

/* Whether a later step may read the variable, which has an owner unless it is shared. */
static bool is_live(const Taking *taking, Term variable) {
    const Graph *graph = taking->stepper->graph;
    Symbol symbol = variable->symbol;
    uint32_t slot = 0;
    while (symbol.owner != THREAD_NONE && graph->slots[slot].name != symbol.owner) {
        slot++;
    }
    LocationId location = taking->locations[slot];
    return tracking_needs(taking->stepper->tracking, variable) &&
           (symbol.owner == THREAD_NONE ||
            (location != NO_ID &&
             (symbol.variable >= graph->program->variables->len ||
              liveness_has(taking->stepper->liveness, location, symbol.variable))));
}

static bool is_assigned(const Taking *taking, Term variable) {
    for (guint i = 0; i < taking->assigned->len; i++) {
        if (g_array_index(taking->assigned, Change, i).variable == variable) {
            return true;
        }
    }
    return false;
}

static int by_variable(gconstpointer left, gconstpointer right) {
    uint32_t first = ((const Change *)left)->variable->id;
    uint32_t second = ((const Change *)right)->variable->id;
    return (first > second) - (first < second);
}

/* Each assignment goes either into the node or into the link. */
static Advance conclude(Taking *taking, Term guard) {
    Graph *graph = taking->stepper->graph;
    g_autoptr(GArray) known = g_array_new(false, false, sizeof(Change));
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    for (uint32_t i = 0; taking->source != NULL && i < taking->source->known_count; i++) {
        Change kept = taking->source->known[i];
        if (!is_assigned(taking, kept.variable) && is_live(taking, kept.variable)) {
            g_array_append_val(known, kept);
        }
    }
    for (guint i = 0; i < taking->assigned->len; i++) {
        Change change = g_array_index(taking->assigned, Change, i);
        if (change.variable != change.value && is_live(taking, change.variable)) {
            bool is_known = tracking_keeps(taking->stepper->tracking, taking->passage.step,
                                           change.variable, change.value);
            g_array_append_val(is_known ? known : changes, change);
        }
    }
    g_array_sort(known, by_variable);
    GraphNode *target = g_malloc0(sizeof(GraphNode) + known->len * sizeof(Change));
    memcpy(target->locations, taking->locations, sizeof target->locations);
    for (; target->known_count < known->len; target->known_count++) {
        target->known[target->known_count] = g_array_index(known, Change, target->known_count);
    }
    Link link = {.guard = guard,
                 .changes = graph_keep(graph, changes),
                 .change_count = changes->len,
                 .label = graph_add_passage(graph, taking->passage)};
    return (Advance){link, target};
}

Advance advance_from_start(const Stepper *stepper) {
    const Program *program = stepper->graph->program;
    g_autoptr(GArray) assigned = g_array_new(false, false, sizeof(Change));
    Taking taking = {
        .stepper = stepper, .passage = {.first = NO_ID, .step = NO_ID}, .assigned = assigned};
    for (uint32_t slot = 0; slot < MAX_SLOTS; slot++) {
        taking.locations[slot] = slot == 0 ? program_routine(program, 0)->entry : NO_ID;
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        bool is_there = variable->kind == VARIABLE_SHARED ||
                        (variable->kind == VARIABLE_LOCAL && variable->routine == 0);
        if (is_there && variable->initial != NULL) {
            add_change(assigned, graph_variable(stepper->graph, 0, id), variable->initial);
        }
    }
    add_change(assigned, graph_fresh_counter(stepper->graph), term_integer(FIRST_FRESH));
    return conclude(&taking, term_true());
}

static void draw_fresh_numbers(Taking *taking, const Step *step) {
    const Graph *graph = taking->stepper->graph;
    Term first = NULL;
    Number count = 0;
    for (uint32_t i = 0; i < step->read_count; i++) {
        if (program_variable(graph->program, step->reads[i])->kind == VARIABLE_FRESH) {
            first = node_fold(taking->source, graph_fresh_counter(graph));
            add_change(taking->inputs, graph_variable(graph, taking->passage.slot, step->reads[i]),
                       term_add(first, term_integer(count++)));
        }
    }
    if (first != NULL) {
        add_change(taking->assigned, graph_fresh_counter(graph),
                   term_add(first, term_integer(count)));
    }
}

/* A local that starts arbitrary gets an input, which is the local itself in version 1. */
static void start_thread(Taking *taking, const Step *step) {
    const Graph *graph = taking->stepper->graph;
    const Routine *routine = program_routine(graph->program, step->started);
    uint32_t child = taking->passage.partner;
    taking->locations[child] = routine->entry;
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        add_change(taking->assigned, graph_id_part(graph, child, i),
                   read_term(taking, step->thread_id[i]));
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        add_change(taking->assigned, graph_variable(graph, child, routine->parameters[i]),
                   read_term(taking, step->arguments[i]));
    }
    uint32_t count = 0;
    const VariableId *live = liveness_at(taking->stepper->liveness, routine->entry, &count);
    for (uint32_t i = 0; i < count; i++) {
        Term local = graph_variable(graph, child, live[i]);
        Term initial = program_variable(graph->program, live[i])->initial;
        if (!is_assigned(taking, local)) {
            add_change(taking->assigned, local,
                       initial != NULL
                           ? initial
                           : term_variable((Symbol){live[i], local->symbol.owner, 1}, local->sort));
        }
    }
}

static void join_thread(Taking *taking, const Step *step) {
    const Graph *graph = taking->stepper->graph;
    uint32_t joined = taking->passage.partner;
    const Routine *routine = program_routine(
        graph->program, program_location(graph->program, taking->locations[joined])->routine);
    for (uint32_t i = 0; i < step->result_count; i++) {
        add_change(taking->assigned, graph_variable(graph, taking->passage.slot, step->results[i]),
                   node_fold(taking->source, graph_variable(graph, joined, routine->results[i])));
    }
    taking->locations[joined] = NO_ID;
}

Advance advance_by(const Stepper *stepper, const GraphNode *node, Passage passage) {
    const Graph *graph = stepper->graph;
    const Step *step = program_step(graph->program, passage.step);
    g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(Change));
    g_autoptr(GArray) assigned = g_array_new(false, false, sizeof(Change));
    Taking taking = {stepper, node, passage, inputs, assigned, {0}};
    g_array_append_vals(inputs, passage.chosen, passage.chosen_count);
    draw_fresh_numbers(&taking, step);
    /* A run with undefined behaviour is no counterexample, so `defined` is one more guard. */
    Term guard = read_term(&taking, term_and(step->guard, step->defined));
    if (step->kind == STEP_JOIN) {
        Term matches = node_can_join(graph, node, passage.slot, step, passage.partner);
        guard = term_and(guard, with_inputs(&taking, matches));
    }
    if (term_is_false(guard)) {
        return (Advance){.target = NULL};
    }
    memcpy(taking.locations, node->locations, sizeof taking.locations);
    taking.locations[passage.slot] = step->to;
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        Term variable = graph_variable(graph, passage.slot, step->assignments[i].variable);
        if (is_live(&taking, variable)) {
            add_change(assigned, variable, read_term(&taking, step->assignments[i].value));
        }
    }
    if (step->kind == STEP_CREATE && passage.partner != NO_ID) {
        start_thread(&taking, step);
    } else if (step->kind == STEP_JOIN) {
        join_thread(&taking, step);
    }
    return conclude(&taking, guard);
}
