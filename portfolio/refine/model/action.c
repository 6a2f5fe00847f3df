#include "portfolio/refine/model/action.h"

#include <inttypes.h>
#include <string.h>

#include "portfolio/refine/model/transition.h"

struct Actions {
    const Instances *instances;
    GHashTable *all;                      /* Action, by kind and parts */
    GHashTable *at_location[MAX_THREADS]; /* LocationId to GPtrArray */
};

static guint hash_action(gconstpointer key) {
    const Action *action = key;
    guint hash = action->kind;
    for (uint32_t i = 0; i < action->part_count; i++) {
        const Part *part = &action->parts[i];
        hash = (hash * 8191 + part->step) * 67 + part->thread + (guint)(part->partners % 65521);
    }
    return hash;
}

static gboolean actions_are_equal(gconstpointer left, gconstpointer right) {
    const Action *first = left;
    const Action *second = right;
    return first->kind == second->kind && first->part_count == second->part_count &&
           memcmp(first->parts, second->parts, first->part_count * sizeof(Part)) == 0;
}

static void free_action(gpointer data) {
    Action *action = data;
    g_free((gpointer)action->transition.updates);
    g_free((gpointer)action->parts);
    g_free(action);
}

Actions *actions_new(const Instances *instances) {
    Actions *actions = g_new0(Actions, 1);
    actions->instances = instances;
    actions->all = g_hash_table_new_full(hash_action, actions_are_equal, free_action, NULL);
    for (unsigned thread = 0; thread < instances->count; thread++) {
        actions->at_location[thread] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    }
    return actions;
}

void actions_free(Actions *actions) {
    for (unsigned thread = 0; thread < actions->instances->count; thread++) {
        g_hash_table_unref(actions->at_location[thread]);
    }
    g_hash_table_unref(actions->all);
    g_free(actions);
}

const Instances *actions_instances(const Actions *actions) { return actions->instances; }

const Action *actions_get(Actions *actions, ActionKind kind, uint32_t count, const Part *parts) {
    Action key = {.kind = kind, .part_count = count, .parts = parts};
    Action *action = g_hash_table_lookup(actions->all, &key);
    if (action != NULL) {
        return action;
    }
    action = g_memdup2(&key, sizeof key);
    action->id = g_hash_table_size(actions->all);
    action->parts = g_memdup2(parts, count * sizeof(Part));
    if (kind != ACTION_START) {
        action->step = program_step(&actions->instances->program, parts[0].step);
    }
    for (uint32_t i = 0; i < count; i++) {
        action->threads |= thread_set_of(parts[i].thread);
    }
    action->transition = transition_of(actions->instances, action);
    g_hash_table_add(actions->all, action);
    return action;
}

const Action *actions_start(Actions *actions) {
    return actions_get(actions, ACTION_START, 1, &(Part){0, NO_ID, 0});
}

static ThreadSet joinable(const Instances *instances, unsigned thread, const Step *step) {
    ThreadSet partners = 0;
    for (unsigned slot = 0; slot < instances->count; slot++) {
        if (slot != thread &&
            !term_is_false(transition_join_guard(instances, thread, step, slot))) {
            partners |= thread_set_of(slot);
        }
    }
    return partners;
}

static void add_action(Actions *actions, GPtrArray *list, ActionKind kind, Part part) {
    const Action *action = actions_get(actions, kind, 1, &part);
    if (!term_is_false(action->transition.guard)) {
        g_ptr_array_add(list, (gpointer)action);
    }
}

static void add_step(Actions *actions, GPtrArray *list, unsigned thread, const Step *step) {
    static const ActionKind kinds[] = {[STEP_MOVE] = ACTION_MOVE,
                                       [STEP_FAIL] = ACTION_FAIL,
                                       [STEP_ACCESS] = ACTION_ACCESS,
                                       [STEP_BLOCKED] = ACTION_BLOCKED};
    const Instances *instances = actions->instances;
    if (step->kind != STEP_CREATE && step->kind != STEP_JOIN) {
        add_action(actions, list, kinds[step->kind], (Part){thread, step->id, 0});
        return;
    }
    ThreadSet partners = step->kind == STEP_CREATE ? instances_children(instances, thread, step->id)
                                                   : joinable(instances, thread, step);
    if (step->kind == STEP_CREATE &&
        (partners == 0 || instances->slots[thread_set_first(partners)].recurs)) {
        add_action(actions, list, ACTION_NO_ROOM, (Part){thread, step->id, 0});
    }
    while (partners) {
        Part part = {thread, step->id, thread_set_of(thread_set_take(&partners))};
        add_action(actions, list, ACTION_MOVE, part);
    }
}

const GPtrArray *actions_at(Actions *actions, unsigned thread, LocationId location) {
    GPtrArray *list = g_hash_table_lookup(actions->at_location[thread], GUINT_TO_POINTER(location));
    if (list == NULL) {
        const Program *program = &actions->instances->program;
        const Location *from = program_location(program, location);
        list = g_ptr_array_new();
        for (uint32_t i = 0; i < from->step_count; i++) {
            add_step(actions, list, thread, program_step(program, from->first_step + i));
        }
        g_hash_table_insert(actions->at_location[thread], GUINT_TO_POINTER(location), list);
    }
    return list;
}

ThreadSet actions_partners(Actions *actions, unsigned thread, const Step *step) {
    const GPtrArray *list = actions_at(actions, thread, step->from);
    ThreadSet partners = 0;
    for (guint i = 0; i < list->len; i++) {
        const Action *action = list->pdata[i];
        partners |= action->step == step ? action_partners(action) : 0;
    }
    return partners;
}

char *action_name(const Action *action) {
    if (action->kind == ACTION_START) {
        return g_strdup("start");
    }
    GString *name = g_string_new(action->kind == ACTION_DEADLOCK ? "deadlock: " : "");
    for (uint32_t i = 0; i < action->part_count; i++) {
        const Part *part = &action->parts[i];
        g_string_append_printf(name, "%sthread %" PRIu32 " step %" PRIu32, i == 0 ? "" : ", ",
                               part->thread, part->step);
        for (ThreadSet rest = part->partners; rest;) {
            g_string_append_printf(name, " with %u", thread_set_take(&rest));
        }
    }
    return g_string_free(name, false);
}
