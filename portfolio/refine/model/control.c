#include "portfolio/refine/model/control.h"

#include <string.h>

#include "shared/system/hash.h"

struct Controls {
    Actions *actions;
    const Program *program;
    const Order *order;
    const Twins *twins;
    const bool *is_watched;
    bool watches_deadlock;
    uint64_t seed;
    GHashTable *all; /* Control, by locations and order state */
    /* Of the state being built. */
    GArray *edges;
    GPtrArray *alarms, *accesses;
};

static guint hash_control(gconstpointer key) {
    const Control *control = key;
    guint hash = control->order;
    for (uint32_t i = 0; i < control->slot_count; i++) {
        hash = (hash ^ control->locations[i]) * 0x01000193U;
    }
    return hash;
}

static gboolean controls_are_equal(gconstpointer left, gconstpointer right) {
    const Control *first = left;
    const Control *second = right;
    return first->order == second->order &&
           memcmp(first->locations, second->locations, first->slot_count * sizeof(LocationId)) == 0;
}

static void free_control(gpointer data) {
    Control *control = data;
    g_free(control->locations);
    g_free(control->ranked);
    g_free(control->edges);
    g_free((gpointer)control->alarms);
    g_free(control);
}

Controls *controls_new(Actions *actions, const Order *order, const Twins *twins,
                       const bool *is_watched, bool watches_deadlock) {
    Controls *controls = g_new(Controls, 1);
    *controls = (Controls){
        .actions = actions,
        .program = &actions_instances(actions)->program,
        .order = order,
        .twins = twins,
        .is_watched = is_watched,
        .watches_deadlock = watches_deadlock,
        .all = g_hash_table_new_full(hash_control, controls_are_equal, free_control, NULL),
        .edges = g_array_new(false, false, sizeof(Edge)),
        .alarms = g_ptr_array_new(),
        .accesses = g_ptr_array_new(),
    };
    return controls;
}

void controls_shuffle_branches(Controls *controls, uint64_t seed) { controls->seed = seed; }

void controls_free(Controls *controls) {
    g_hash_table_unref(controls->all);
    g_array_unref(controls->edges);
    g_ptr_array_unref(controls->alarms);
    g_ptr_array_unref(controls->accesses);
    g_free(controls);
}

/* The slots of a control state, by the kind of their location. */
typedef struct {
    ThreadSet of_kind[LOCATION_STOPPED + 1];
    ThreadSet occupied;
} Census;

static Census take_census(const Program *program, const Control *control) {
    Census census = {0};
    for (unsigned thread = 0; thread < control->slot_count; thread++) {
        if (control->locations[thread] != NO_ID) {
            LocationKind kind = program_location(program, control->locations[thread])->kind;
            census.of_kind[kind] |= thread_set_of(thread);
            census.occupied |= thread_set_of(thread);
        }
    }
    return census;
}

/* A join needs a finished partner, and a create takes the lowest of its slots that is empty. */
static bool is_available(Controls *controls, const Census *census, const Action *action) {
    if (action->step->kind == STEP_JOIN) {
        return (action_partners(action) & census->of_kind[LOCATION_FINISHED]) != 0;
    }
    if (action->step->kind != STEP_CREATE) {
        return true;
    }
    ThreadSet empty = actions_partners(controls->actions, action_thread(action), action->step) &
                      ~census->occupied;
    return action_partners(action) == (empty == 0 ? 0 : thread_set_of(thread_set_first(empty)));
}

/* Whether a thread other than these is in an atomic section. */
static bool are_shut_out(const Census *census, ThreadSet threads) {
    return (census->of_kind[LOCATION_ATOMIC] & ~threads) != 0;
}

static void add_thread(Controls *controls, const Census *census, const GPtrArray *actions) {
    for (guint i = 0; i < actions->len; i++) {
        const Action *action = actions->pdata[i];
        if (action->kind == ACTION_ACCESS) {
            g_ptr_array_add(controls->accesses, (gpointer)action);
        }
        if (are_shut_out(census, action->threads) || !is_available(controls, census, action)) {
            continue;
        }
        if (action->kind == ACTION_MOVE) {
            g_array_append_vals(controls->edges, &(Edge){action, NULL}, 1);
        } else if (action->kind == ACTION_NO_ROOM ||
                   (action->kind == ACTION_FAIL && controls->is_watched[action->step->id])) {
            g_ptr_array_add(controls->alarms, (gpointer)action);
        }
    }
}

static void add_joint_alarm(Controls *controls, ActionKind kind, uint32_t count,
                            const Part *parts) {
    const Action *alarm = actions_get(controls->actions, kind, count, parts);
    if (!term_is_false(alarm->transition.guard)) {
        g_ptr_array_add(controls->alarms, (gpointer)alarm);
    }
}

static void add_races(Controls *controls, const Census *census) {
    for (guint i = 0; i < controls->accesses->len; i++) {
        const Action *first = controls->accesses->pdata[i];
        for (guint j = 0; j < controls->accesses->len; j++) {
            const Action *second = controls->accesses->pdata[j];
            if (action_thread(first) < action_thread(second) &&
                first->step->access.region == second->step->access.region &&
                !are_shut_out(census, first->threads | second->threads) &&
                controls->is_watched[MIN(first->step->id, second->step->id)]) {
                add_joint_alarm(controls, ACTION_RACE, 2, (Part[]){*first->parts, *second->parts});
            }
        }
    }
}

/* The next way for a thread to wait, from step `from` on; its step is NO_ID if there is none. */
static Part way_to_wait(Controls *controls, const Control *control, const Census *census,
                        unsigned thread, StepId from) {
    const Location *location = program_location(controls->program, control->locations[thread]);
    for (StepId id = MAX(from, location->first_step);
         id < location->first_step + location->step_count; id++) {
        const Step *step = program_step(controls->program, id);
        if (step->kind == STEP_JOIN ||
            (step->kind == STEP_BLOCKED && !are_shut_out(census, thread_set_of(thread)))) {
            ThreadSet partners = actions_partners(controls->actions, thread, step);
            return (Part){thread, id, partners & census->of_kind[LOCATION_FINISHED]};
        }
    }
    return (Part){thread, NO_ID, 0};
}

/* One alarm for each choice of how every unfinished thread waits, counted through like digits. */
static void add_deadlocks(Controls *controls, const Control *control, const Census *census) {
    Part parts[MAX_THREADS];
    uint32_t count = 0;
    for (ThreadSet rest = control->unfinished; rest; count++) {
        parts[count] = way_to_wait(controls, control, census, thread_set_take(&rest), 0);
        if (parts[count].step == NO_ID) {
            return;
        }
    }
    for (uint32_t digit = 0; digit < count;) {
        add_joint_alarm(controls, ACTION_DEADLOCK, count, parts);
        for (digit = 0; digit < count; digit++) {
            Part *part = &parts[digit];
            *part = way_to_wait(controls, control, census, part->thread, part->step + 1);
            if (part->step != NO_ID) {
                break;
            }
            *part = way_to_wait(controls, control, census, part->thread, 0);
        }
    }
}

/* Shuffles the edges from `first` on, which leave one location. */
static void shuffle_branches(Controls *controls, guint first, LocationId location) {
    Edge *edges = &g_array_index(controls->edges, Edge, first);
    uint64_t dice = hash_mix(hash_mix(1, controls->seed), location);
    for (guint left = controls->edges->len - first; controls->seed != 0 && left > 1; left--) {
        dice = hash_mix(dice, left);
        Edge picked = edges[dice % left];
        edges[dice % left] = edges[left - 1];
        edges[left - 1] = picked;
    }
}

static void build(Controls *controls, Control *control) {
    Census census = take_census(controls->program, control);
    control->unfinished = census.occupied & ~census.of_kind[LOCATION_FINISHED];
    uint8_t ranked[MAX_THREADS];
    unsigned count = order_rank(controls->order, control->order, control->locations,
                                control->unfinished, ranked);
    g_array_set_size(controls->edges, 0);
    g_ptr_array_set_size(controls->alarms, 0);
    g_ptr_array_set_size(controls->accesses, 0);
    for (unsigned i = 0; i < count; i++) {
        guint before = controls->edges->len;
        add_thread(controls, &census,
                   actions_at(controls->actions, ranked[i], control->locations[ranked[i]]));
        if (controls->edges->len > before) {
            shuffle_branches(controls, before, control->locations[ranked[i]]);
            ranked[control->ranked_count++] = ranked[i];
        }
    }
    add_races(controls, &census);
    if (controls->watches_deadlock) {
        add_deadlocks(controls, control, &census);
    }
    control->ranked = g_memdup2(ranked, control->ranked_count);
    control->edge_count = controls->edges->len;
    control->edges = g_memdup2(controls->edges->data, control->edge_count * sizeof(Edge));
    control->alarm_count = controls->alarms->len;
    control->alarms = g_memdup2(controls->alarms->pdata, control->alarm_count * sizeof(Action *));
}

static Control *intern(Controls *controls, const Control *key) {
    Control *control = g_hash_table_lookup(controls->all, key);
    if (control == NULL) {
        control = g_memdup2(key, sizeof *key);
        control->id = g_hash_table_size(controls->all);
        control->locations = g_memdup2(key->locations, key->slot_count * sizeof(LocationId));
        build(controls, control);
        g_hash_table_add(controls->all, control);
    }
    return control;
}

Edge controls_start(Controls *controls) {
    LocationId locations[MAX_THREADS];
    memset(locations, UINT8_MAX, sizeof locations);
    locations[0] = program_routine(controls->program, 0)->entry;
    Control key = {.slot_count = actions_instances(controls->actions)->count,
                   .locations = locations};
    return (Edge){actions_start(controls->actions), intern(controls, &key)};
}

Control *controls_follow(Controls *controls, const Control *from, Edge *edge) {
    if (edge->target != NULL) {
        return edge->target;
    }
    const Step *step = edge->action->step;
    unsigned thread = action_thread(edge->action);
    LocationId locations[MAX_THREADS];
    memcpy(locations, from->locations, from->slot_count * sizeof(LocationId));
    locations[thread] = step->to;
    if (step->kind != STEP_MOVE) {
        locations[thread_set_first(action_partners(edge->action))] =
            step->kind == STEP_JOIN ? NO_ID
                                    : program_routine(controls->program, step->started)->entry;
    }
    twins_sort(controls->twins, locations);
    Control key = {.order = order_after(controls->order, from->order, thread, step->id),
                   .slot_count = from->slot_count,
                   .locations = locations};
    edge->target = intern(controls, &key);
    return edge->target;
}
