#include "portfolio/refine/search/outlook.h"

#include "portfolio/reduction/membrane.h"

/* The worst that one thread can do while another stands still. */
typedef enum { FUTURE_UNKNOWN, FUTURE_QUIET, FUTURE_ALARM, FUTURE_CONFLICT } Future;

/* A thread at a location, and what it has to expect from the others. */
typedef struct {
    unsigned thread;
    const GPtrArray *actions;
    bool is_free, may_wait;
    GHashTable *futures; /* from the other's list of actions, which stands for its place */
} Stand;

typedef struct {
    ThreadSet membrane; /* 0 until asked */
    ThreadSet computed;
    Outlook of_thread[];
} Memo;

struct Outlooks {
    OutlookSetting setting;
    const Instances *instances;
    bool *is_probed;    /* by variable: whether it is shared, and an alarm depends on it */
    GHashTable *stands; /* by list of actions */
    GPtrArray *memos;   /* by control state */
    const Control *control;
};

static void free_stand(gpointer data) {
    g_hash_table_unref(((Stand *)data)->futures);
    g_free(data);
}

Outlooks *outlooks_new(OutlookSetting setting) {
    Outlooks *outlooks = g_new0(Outlooks, 1);
    outlooks->setting = setting;
    outlooks->instances = actions_instances(setting.actions);
    outlooks->stands = g_hash_table_new_full(NULL, NULL, NULL, free_stand);
    outlooks->memos = g_ptr_array_new_with_free_func(g_free);
    const Program *program = &outlooks->instances->program;
    outlooks->is_probed = g_new0(bool, program->variables->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        bool may_lack_room =
            step->kind == STEP_CREATE && !term_is_true(term_and(step->guard, step->defined));
        for (uint32_t i = 0; (step_is_probe(step) || may_lack_room) && i < step->read_count; i++) {
            outlooks->is_probed[step->reads[i]] =
                program_variable(program, step->reads[i])->kind == VARIABLE_SHARED;
        }
    }
    return outlooks;
}

void outlooks_free(Outlooks *outlooks) {
    g_hash_table_unref(outlooks->stands);
    g_ptr_array_unref(outlooks->memos);
    g_free(outlooks->is_probed);
    g_free(outlooks);
}

void outlooks_forget(Outlooks *outlooks) {
    g_hash_table_remove_all(outlooks->stands);
    g_ptr_array_set_size(outlooks->memos, 0);
}

static bool is_harmless(const Outlooks *outlooks, const Step *step) {
    for (uint32_t i = 0; i < step->write_count; i++) {
        if (outlooks->is_probed[step->writes[i]]) {
            return false;
        }
    }
    return step->kind != STEP_JOIN && !order_ends_round(outlooks->setting.order, step->id) &&
           !step_touches_atomic_location(&outlooks->instances->program, step);
}

/* A thread is free if it has no probe here, and can always take a step that no alarm depends on and
 * that closes no loop. A bad run can be prolonged by such steps until no thread is free, and stays
 * bad. It is enough to look for those runs, and in them a free thread does not stand still. */
static bool is_free(const Outlooks *outlooks, const GPtrArray *actions) {
    Term can_move = term_false();
    for (guint i = 0; i < actions->len; i++) {
        const Action *action = actions->pdata[i];
        if (action->kind != ACTION_MOVE) {
            return false;
        }
        if (is_harmless(outlooks, action->step)) {
            can_move = term_or(can_move, term_and(action->step->guard, action->step->defined));
        }
    }
    return term_is_true(can_move);
}

static bool may_wait(const Outlooks *outlooks, LocationId id) {
    const Program *program = &outlooks->instances->program;
    const Location *location = program_location(program, id);
    for (uint32_t i = 0; outlooks->setting.watches_deadlock && i < location->step_count; i++) {
        StepKind kind = program_step(program, location->first_step + i)->kind;
        if (kind == STEP_BLOCKED || kind == STEP_JOIN) {
            return true;
        }
    }
    return false;
}

static Stand *stand_of(Outlooks *outlooks, unsigned thread, LocationId location) {
    const GPtrArray *actions = actions_at(outlooks->setting.actions, thread, location);
    Stand *stand = g_hash_table_lookup(outlooks->stands, actions);
    if (stand == NULL) {
        stand = g_new(Stand, 1);
        *stand = (Stand){thread, actions, is_free(outlooks, actions), may_wait(outlooks, location),
                         g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(outlooks->stands, (gpointer)actions, stand);
    }
    return stand;
}

static bool conflicts(const Outlooks *outlooks, const Stand *stand, const Action *move) {
    static const PredicateSet nothing;
    for (guint i = 0; i < stand->actions->len; i++) {
        const Action *own = stand->actions->pdata[i];
        /* An access may stay on and yet move to another address. */
        Relation relation =
            own->kind == ACTION_ACCESS ? RELATION_SYNTACTIC : outlooks->setting.relation;
        if (own->kind != ACTION_BLOCKED &&
            !commutation_holds(outlooks->setting.commutation, relation, move, own, &nothing)) {
            return true;
        }
    }
    return false;
}

static bool is_alarming(const Outlooks *outlooks, const Action *action) {
    return action->kind == ACTION_ACCESS || action->kind == ACTION_NO_ROOM ||
           (action->kind == ACTION_FAIL && outlooks->setting.is_watched[action->step->id]);
}

/* A breadth-first walk over the places (lists of actions) that threads can come to. */
typedef struct {
    GPtrArray *queue;
    GHashTable *seen;
} Walk;

static void walk_to(Walk *walk, const GPtrArray *place) {
    if (g_hash_table_add(walk->seen, (gpointer)place)) {
        g_ptr_array_add(walk->queue, (gpointer)place);
    }
}

static Future follow(const Outlooks *outlooks, const Stand *stand, const Action *action,
                     Walk *walk) {
    if (action->kind != ACTION_MOVE) {
        return is_alarming(outlooks, action) ? FUTURE_ALARM : FUTURE_QUIET;
    }
    /* The thread that stands still is neither joined nor replaced. */
    if (thread_set_has(action_partners(action), stand->thread)) {
        return FUTURE_QUIET;
    }
    Actions *actions = outlooks->setting.actions;
    walk_to(walk, actions_at(actions, action_thread(action), action->step->to));
    if (action->step->kind == STEP_CREATE) {
        const Routine *started =
            program_routine(&outlooks->instances->program, action->step->started);
        walk_to(walk,
                actions_at(actions, thread_set_first(action_partners(action)), started->entry));
    }
    return conflicts(outlooks, stand, action) ? FUTURE_CONFLICT : FUTURE_QUIET;
}

static Future known_future(const Stand *stand, const GPtrArray *place) {
    return (Future)GPOINTER_TO_UINT(g_hash_table_lookup(stand->futures, place));
}

static Future future_of(const Outlooks *outlooks, const Stand *stand, const GPtrArray *start) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Walk walk = {queue, seen};
    walk_to(&walk, start);
    Future worst = FUTURE_QUIET;
    for (guint next = 0; next < queue->len && worst != FUTURE_CONFLICT; next++) {
        const GPtrArray *place = queue->pdata[next];
        Future known = known_future(stand, place);
        worst = MAX(worst, known);
        for (guint i = 0; known == FUTURE_UNKNOWN && i < place->len; i++) {
            Future future = follow(outlooks, stand, place->pdata[i], &walk);
            worst = MAX(worst, future);
        }
    }
    g_hash_table_insert(stand->futures, (gpointer)start, GUINT_TO_POINTER(worst));
    return worst;
}

static Outlook compute_outlook(Outlooks *outlooks, const Control *control, unsigned thread) {
    const Stand *stand = stand_of(outlooks, thread, control->locations[thread]);
    Outlook outlook = {.may_wait = stand->may_wait};
    for (ThreadSet rest = control->unfinished & ~thread_set_of(thread); rest;) {
        unsigned other = thread_set_take(&rest);
        const GPtrArray *place =
            actions_at(outlooks->setting.actions, other, control->locations[other]);
        Future future = known_future(stand, place);
        future = future != FUTURE_UNKNOWN ? future : future_of(outlooks, stand, place);
        outlook.conflicts |= future == FUTURE_CONFLICT ? thread_set_of(other) : 0;
        outlook.alarms |= future != FUTURE_QUIET && !stand->is_free ? thread_set_of(other) : 0;
    }
    return outlook;
}

static Memo *memo_of(Outlooks *outlooks, const Control *control) {
    if (control->id >= outlooks->memos->len) {
        g_ptr_array_set_size(outlooks->memos, (gint)control->id + 1);
    }
    gpointer *memo = &outlooks->memos->pdata[control->id];
    *memo = *memo != NULL ? *memo : g_malloc0(sizeof(Memo) + control->slot_count * sizeof(Outlook));
    return *memo;
}

static Outlook outlook_of(void *context, unsigned thread) {
    Outlooks *outlooks = context;
    Memo *memo = memo_of(outlooks, outlooks->control);
    if (!thread_set_has(memo->computed, thread)) {
        memo->computed |= thread_set_of(thread);
        memo->of_thread[thread] = compute_outlook(outlooks, outlooks->control, thread);
    }
    return memo->of_thread[thread];
}

static MembraneView view_of(Outlooks *outlooks, const Control *control) {
    outlooks->control = control;
    return (MembraneView){control->unfinished, control->ranked, control->ranked_count, outlook_of,
                          outlooks};
}

ThreadSet outlooks_membrane(Outlooks *outlooks, const Control *control) {
    Memo *memo = memo_of(outlooks, control);
    if (memo->membrane == 0) {
        MembraneView view = view_of(outlooks, control);
        memo->membrane = membrane_find(&view);
    }
    return memo->membrane;
}

bool outlooks_are_asleep(Outlooks *outlooks, const Control *control, ThreadSet asleep) {
    MembraneView view = view_of(outlooks, control);
    return asleep != 0 && membrane_is_asleep(&view, asleep);
}
