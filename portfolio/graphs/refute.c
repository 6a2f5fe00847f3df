#include "portfolio/graphs/refute.h"

#include "portfolio/graphs/states.h"
#include "portfolio/ranking/fair_system.h"
#include "shared/rewriting/rewrite.h"

enum { FIRST_STATE_LIMIT = 300, STATE_LIMIT_FACTOR = 4, MAX_GROWING_LOOP = 24 };

typedef struct {
    const States *states;
    Fairness fairness;
    uint32_t *components;
    GArray *tour; /* passages */
} Hunt;

static GArray *way_to(const States *states, uint32_t id) {
    GArray *passages = g_array_new(false, false, sizeof(uint32_t));
    for (; id != NO_ID; id = passage_at(states, state_at(states, id)->arrival)->from) {
        g_array_prepend_val(passages, state_at(states, id)->arrival);
    }
    return passages;
}

/* A run that ends in this state, if it has grown from one of the states shortly before it. */
static GArray *growing_run(const States *states, Fairness fairness, uint32_t id) {
    g_autofree bool *is_taken = g_new0(bool, states->system->rules->len + 1);
    const NestedGraph *end = state_at(states, id)->graph;
    const Passage *passage = passage_at(states, state_at(states, id)->arrival);
    for (unsigned length = 1; passage->from != NO_ID && length <= MAX_GROWING_LOOP; length++) {
        const State *start = state_at(states, passage->from);
        is_taken[passage->rule] = true;
        if (start->graph->count < end->count &&
            rewriting_loop_repeats(states->system, fairness, start->graph, end, is_taken, NULL)) {
            g_autoptr(GArray) passages = way_to(states, id);
            return states_write_run(states, passages, passages->len - length);
        }
        passage = passage_at(states, start->arrival);
    }
    return NULL;
}

static bool stays_inside(const Hunt *hunt, uint32_t passage) {
    const Passage *taken = passage_at(hunt->states, passage);
    return taken->from != NO_ID && hunt->components[taken->from] == hunt->components[taken->to];
}

static bool is_disabled(const States *states, uint32_t id, uint32_t rule) {
    return !rewrite_is_enabled(state_at(states, id)->graph, rewrite_rule(states->system, rule));
}

/* Extends the tour, within its component, up to and through a passage. */
static void go_through(Hunt *hunt, uint32_t goal) {
    const States *states = hunt->states;
    uint32_t start =
        passage_at(states, g_array_index(hunt->tour, uint32_t, hunt->tour->len - 1))->to;
    g_autofree uint32_t *arrivals = ids_new(states->states->len);
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_val(queue, start);
    for (guint i = 0; i < queue->len; i++) {
        const State *state = state_at(states, g_array_index(queue, uint32_t, i));
        for (uint32_t exit = state->first_exit; exit < state->first_exit + state->exit_count;
             exit++) {
            uint32_t to = passage_at(states, exit)->to;
            if (stays_inside(hunt, exit) && to != start && arrivals[to] == NO_ID) {
                arrivals[to] = exit;
                g_array_append_val(queue, to);
            }
        }
    }
    guint end = hunt->tour->len;
    for (uint32_t at = goal; at != NO_ID; at = arrivals[passage_at(states, at)->from]) {
        g_array_insert_val(hunt->tour, end, at);
    }
}

/* A passage of the component (`inside`) that does justice to the rule, or NO_ID if there is none.
 */
static uint32_t fair_passage(const Hunt *hunt, const GArray *inside, uint32_t rule) {
    uint32_t excusing = NO_ID;
    bool is_ever_enabled = false;
    for (guint i = 0; i < inside->len; i++) {
        uint32_t id = g_array_index(inside, uint32_t, i);
        const Passage *passage = passage_at(hunt->states, id);
        if (passage->rule == rule || hunt->fairness == FAIRNESS_NONE) {
            return id;
        }
        bool is_off = is_disabled(hunt->states, passage->to, rule);
        excusing = is_off && excusing == NO_ID ? id : excusing;
        is_ever_enabled |= !is_off;
    }
    return hunt->fairness == FAIRNESS_STRONG && is_ever_enabled ? NO_ID : excusing;
}

static GArray *run_in_component(Hunt *hunt, const GArray *inside) {
    const States *states = hunt->states;
    g_autoptr(GArray) goals = g_array_new(false, false, sizeof(uint32_t));
    uint32_t last = g_array_index(inside, uint32_t, 0);
    for (uint32_t rule = 0; rule < states->system->rules->len; rule++) {
        uint32_t goal = fair_passage(hunt, inside, rule);
        if (goal == NO_ID) {
            return NULL;
        }
        g_array_append_val(goals, goal);
    }
    g_array_append_val(goals, last);
    g_autoptr(GArray) tour = hunt->tour = way_to(states, passage_at(states, last)->to);
    uint32_t loop_index = tour->len;
    for (guint i = 0; i < goals->len; i++) {
        uint32_t goal = g_array_index(goals, uint32_t, i);
        bool is_due = i == goals->len - 1 || goal != last;
        for (guint j = loop_index; j < tour->len && goal != last; j++) {
            is_due &= g_array_index(tour, uint32_t, j) != goal;
        }
        if (is_due) {
            go_through(hunt, goal);
        }
    }
    return states_write_run(states, tour, loop_index);
}

static uint32_t *components_of(const States *states) {
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    for (uint32_t id = 0; id < states->passages->len; id++) {
        const Passage *passage = passage_at(states, id);
        if (passage->from != NO_ID) {
            g_array_append_val(links, ((Link){.from = passage->from, .to = passage->to}));
        }
    }
    return links_components(states->states->len, links);
}

static GArray *cyclic_run(const States *states, Fairness fairness) {
    g_autofree uint32_t *components = components_of(states);
    g_autoptr(GPtrArray) insides = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree uint32_t *indexes = ids_new(states->states->len);
    Hunt hunt = {states, fairness, components, NULL};
    for (uint32_t id = 0; id < states->passages->len; id++) {
        uint32_t *index = &indexes[components[passage_at(states, id)->to]];
        if (stays_inside(&hunt, id) && *index == NO_ID) {
            *index = insides->len;
            g_ptr_array_add(insides, g_array_new(false, false, sizeof(uint32_t)));
        }
        if (stays_inside(&hunt, id)) {
            g_array_append_val((GArray *)insides->pdata[*index], id);
        }
    }
    GArray *run = NULL;
    for (guint i = 0; i < insides->len && run == NULL; i++) {
        run = run_in_component(&hunt, insides->pdata[i]);
    }
    return run;
}

static GArray *covering_run(const States *states, uint32_t id) {
    if (!rewrite_has_match(state_at(states, id)->graph, states->system->target)) {
        return NULL;
    }
    g_autoptr(GArray) passages = way_to(states, id);
    return states_write_run(states, passages, NO_ID);
}

GArray *refute_at_level(const Program *program, const RewriteSystem *system, unsigned level) {
    bool asks_termination = program->properties == PROPERTY_TERMINATION;
    uint32_t limit = FIRST_STATE_LIMIT;
    for (unsigned i = 0; i < level; i++) {
        limit *= STATE_LIMIT_FACTOR;
    }
    g_auto(States) states = states_new(system, level + 1);
    for (uint32_t id = 0; id < states.states->len; id++) {
        GArray *run = asks_termination ? growing_run(&states, program->temporal.fairness, id)
                                       : covering_run(&states, id);
        if (run != NULL) {
            return run;
        }
        if (states.states->len < limit) {
            states_expand(&states, id);
        }
    }
    return asks_termination ? cyclic_run(&states, program->temporal.fairness) : NULL;
}
