#include "portfolio/termination/turn.h"

#include "shared/program/queries.h"

enum {
    TRIED_INPUTS = 4,
    /* No step of a passage has inputs of this version. */
    SPARE_VERSION = 1U << 30U,
};

static const Location *location_of(const Graph *graph, const GraphNode *node, uint32_t slot) {
    LocationId id = node->locations[slot];
    return id == NO_ID ? NULL : program_location(graph->program, id);
}

static uint32_t first_slot_at(const Graph *graph, const GraphNode *node, LocationKind kind) {
    for (uint32_t slot = 0; slot < graph->slot_count; slot++) {
        const Location *location = location_of(graph, node, slot);
        if (location != NULL && location->kind == kind) {
            return slot;
        }
    }
    return NO_ID;
}

uint32_t node_atomic_slot(const Graph *graph, const GraphNode *node) {
    return first_slot_at(graph, node, LOCATION_ATOMIC);
}

bool node_has_stopped(const Graph *graph, const GraphNode *node) {
    return first_slot_at(graph, node, LOCATION_STOPPED) != NO_ID;
}

Term node_can_join(const Graph *graph, const GraphNode *node, uint32_t slot, const Step *join,
                   uint32_t partner) {
    const Program *program = graph->program;
    const Location *location = location_of(graph, node, partner);
    if (partner == 0 || location == NULL || location->kind != LOCATION_FINISHED ||
        program_step(program, graph->slots[partner].origin)->thread_id_length !=
            join->thread_id_length) {
        return term_false();
    }
    Term can = term_boolean(
        join_takes_results(program, join, program_routine(program, location->routine)));
    for (uint32_t i = 0; i < join->thread_id_length; i++) {
        Term own = node_fold(node, graph_id_part(graph, partner, i));
        Term awaited = graph_read(graph, node, slot, join->thread_id[i]);
        can = own->sort == awaited->sort ? term_and(can, term_equal(own, awaited)) : term_false();
    }
    return can;
}

typedef struct {
    const Program *program;
    unsigned trial; /* TRIED_INPUTS stands for any value */
} Trial;

static Term tried_value(Term variable, void *context) {
    const Trial *trial = context;
    Symbol symbol = variable->symbol;
    if (symbol.version == 0) {
        return NULL;
    }
    const Variable *declared = program_variable(trial->program, symbol.variable);
    if (trial->trial < TRIED_INPUTS && variable->sort == SORT_BOOLEAN) {
        return term_boolean(trial->trial % 2);
    }
    if (trial->trial < TRIED_INPUTS && variable->sort == SORT_INTEGER &&
        declared->kind != VARIABLE_FRESH) {
        Number first = CLAMP(-1, declared->low, declared->high);
        return term_integer(MIN(first + trial->trial, declared->high));
    }
    symbol.version = SPARE_VERSION;
    return term_variable(symbol, variable->sort);
}

/* If no input makes `chance` true, then neither do those that are tried here. */
static Term never(const Program *program, Term chance) {
    Term is_false = term_true();
    for (unsigned trial = 0; trial <= TRIED_INPUTS; trial++) {
        is_false = term_and(
            is_false, term_not(term_substitute(chance, tried_value, &(Trial){program, trial})));
    }
    return is_false;
}

/* The condition under which the thread has a step, or a probe, of one of the `kinds`. */
static Term chance_of(const Graph *graph, const GraphNode *node, uint32_t slot, unsigned kinds) {
    const Location *location = location_of(graph, node, slot);
    Term chance = term_false();
    for (uint32_t i = 0; location != NULL && i < location->step_count; i++) {
        const Step *step = program_step(graph->program, location->first_step + i);
        if (!(kinds & (1U << step->kind)) || step->is_spurious) {
            continue;
        }
        for (uint32_t other = 0; step->kind == STEP_JOIN && other < graph->slot_count; other++) {
            chance = term_or(chance, node_can_join(graph, node, slot, step, other));
        }
        if (step->kind != STEP_JOIN) {
            chance = term_or(chance,
                             graph_read(graph, node, slot, term_and(step->guard, step->defined)));
        }
    }
    return chance;
}

Term node_is_disabled(const Graph *graph, const GraphNode *node, uint32_t slot) {
    unsigned kinds = 1U << STEP_MOVE | 1U << STEP_CREATE | 1U << STEP_JOIN;
    return never(graph->program, chance_of(graph, node, slot, kinds));
}

Term node_is_at_rest(const Graph *graph, const GraphNode *node) {
    Term rests = term_true();
    for (uint32_t slot = 0; slot < graph->slot_count && !term_is_false(rests); slot++) {
        const Location *location = location_of(graph, node, slot);
        if (location == NULL || location->kind == LOCATION_FINISHED) {
            continue;
        }
        bool joins = location->step_count > 0 &&
                     program_step(graph->program, location->first_step)->kind == STEP_JOIN;
        Term waits = joins ? node_is_disabled(graph, node, slot)
                           : term_substitute(chance_of(graph, node, slot, 1U << STEP_BLOCKED),
                                             tried_value, &(Trial){graph->program, TRIED_INPUTS});
        rests = term_and(rests, waits);
    }
    return term_or(rests, term_boolean(node_has_stopped(graph, node)));
}

/* Inside an atomic section nobody else is owed a turn, and nobody else counts as disabled. */
Term graph_excuse(const void *graph, uint32_t node, unsigned obligation) {
    const GraphNode *state = graph_node(graph, node);
    if (obligation < FIRST_TURN || state == NULL) {
        return term_false();
    }
    if (node_atomic_slot(graph, state) != NO_ID) {
        return term_true();
    }
    return ((const Graph *)graph)->program->temporal.fairness == FAIRNESS_STRONG
               ? node_is_disabled(graph, state, obligation - FIRST_TURN)
               : term_false();
}
