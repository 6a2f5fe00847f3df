#include "portfolio/refine/propose/pace.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/reduction/order.h"
#include "portfolio/refine/predicates/path.h"

typedef bool (*Goal)(const Program *program, const Step *step, uint32_t target);

static bool is_step(const Program *program G_GNUC_UNUSED, const Step *step, uint32_t target) {
    return step->id == target;
}

static bool enters(const Program *program G_GNUC_UNUSED, const Step *step, uint32_t target) {
    return step->to == target;
}

static bool leaves_loop_head(const Program *program, const Step *step,
                             uint32_t target G_GNUC_UNUSED) {
    return program_location(program, step->from)->is_loop_head;
}

typedef struct {
    const Action *action;
    guint previous; /* in the queue */
} Visit;

static void append_visits(const GArray *queue, guint last, GPtrArray *transitions) {
    gint place = (gint)transitions->len;
    for (; last != 0; last = g_array_index(queue, Visit, last).previous) {
        g_ptr_array_insert(transitions, place,
                           (gpointer)&g_array_index(queue, Visit, last).action->transition);
    }
}

/* Appends a shortest way for the thread from `start` up to a goal, and returns that goal's action
 * without appending it. NULL if there is none. */
static const Action *walk(Actions *actions, unsigned slot, LocationId start, Goal goal,
                          uint32_t target, GPtrArray *transitions) {
    g_autoptr(GArray) queue = g_array_set_size(g_array_new(false, true, sizeof(Visit)), 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint next = 0; next < queue->len; next++) {
        LocationId at = next == 0 ? start : g_array_index(queue, Visit, next).action->step->to;
        const GPtrArray *choices = actions_at(actions, slot, at);
        for (guint i = 0; i < choices->len; i++) {
            const Action *action = choices->pdata[i];
            if (action->kind != ACTION_MOVE) {
                continue;
            }
            if (goal(&actions_instances(actions)->program, action->step, target)) {
                append_visits(queue, next, transitions);
                return action;
            }
            if (g_hash_table_add(seen, GUINT_TO_POINTER(action->step->to))) {
                g_array_append_vals(queue, &(Visit){action, next}, 1);
            }
        }
    }
    return NULL;
}

static void append_through(const Action *action, GPtrArray *transitions) {
    if (action != NULL) {
        g_ptr_array_add(transitions, (gpointer)&action->transition);
    }
}

static LocationId entry_of(const Instances *instances, unsigned slot) {
    return program_routine(&instances->program, instances->slots[slot].routine)->entry;
}

/* Appends a way from the start of the program to the creation of the thread. */
static void walk_to_birth(Actions *actions, unsigned slot, GPtrArray *transitions) {
    const Instances *instances = actions_instances(actions);
    const Instance *instance = &instances->slots[slot];
    if (slot == 0) {
        append_through(actions_start(actions), transitions);
        return;
    }
    walk_to_birth(actions, instance->parent, transitions);
    append_through(walk(actions, instance->parent, entry_of(instances, instance->parent), is_step,
                        instance->origin, transitions),
                   transitions);
}

static Term without_wraps(Term term) {
    g_autoptr(GPtrArray) wraps = g_ptr_array_new();
    terms_add_subterms(wraps, term, TERM_WRAP);
    for (guint i = wraps->len; i-- > 0;) {
        term = formula_replace(term, terms_at(wraps, i), terms_at(wraps, i)->arguments[0]);
    }
    return term;
}

static Number growth_of(Term before, Term after) {
    Term difference = term_subtract(without_wraps(after), without_wraps(before));
    return term_is_constant(difference) ? difference->value : 0;
}

static Number doublings_of(Term variable, Term after) {
    Number factor = sum_coefficient(without_wraps(after), variable);
    Number doublings = 0;
    for (; factor > 1 && factor % 2 == 0; factor /= 2) {
        doublings++;
    }
    return doublings;
}

static void measure_condition(Pace *pace, Term distance, const Path *approach, const Path *round) {
    Term after = formula_substitute(distance, round->effect.values);
    Number stride = growth_of(distance, after);
    if (stride > 0) {
        Term extent = without_wraps(formula_substitute(distance, approach->effect.values));
        terms_add(pace->extents, term_subtract(term_integer(sum_constant(extent)), extent));
    }
    for (uint32_t i = 0; stride == 0 && distance->kind == TERM_SUM && i < distance->arity; i++) {
        Term summand = distance->arguments[i];
        stride = doublings_of(summand, formula_substitute(summand, round->effect.values));
    }
    pace->stride = stride > pace->stride && stride <= MAX_RATIO ? (uint32_t)stride : pace->stride;
}

static void measure(Pace *pace, const Path *approach, const Path *round) {
    for (guint i = 0; i < round->effect.guards->len; i++) {
        Term guard = terms_at(round->effect.guards, i);
        if (guard->kind == TERM_AT_MOST_ZERO) {
            measure_condition(pace, guard->arguments[0], approach, round);
        }
    }
    for (guint i = 0; i < round->transitions->len; i++) {
        const Transition *transition = path_transition(round, i);
        for (uint32_t j = 0; j < transition->update_count; j++) {
            if (transition->updates[j].variable->symbol.owner == THREAD_NONE) {
                terms_add(pace->written, transition->updates[j].variable);
            }
        }
    }
}

static Path *path_of(const Instances *instances, const GPtrArray *transitions) {
    return path_new(&instances->program, transitions->len,
                    (const Transition *const *)transitions->pdata);
}

/* A shortest way round a loop that opens with this action; NULL if there is none. */
static Path *round_from(Actions *actions, const Action *opening) {
    if (opening->kind != ACTION_MOVE) {
        return NULL;
    }
    g_autoptr(GPtrArray) way = g_ptr_array_new();
    const Step *step = opening->step;
    const Action *closing = opening;
    if (step->to != step->from) {
        append_through(opening, way);
        closing = walk(actions, action_thread(opening), step->to, enters, step->from, way);
    }
    append_through(closing, way);
    return closing == NULL ? NULL : path_of(actions_instances(actions), way);
}

static void add_pace(Actions *actions, unsigned slot, GArray *paces) {
    const Instances *instances = actions_instances(actions);
    g_autoptr(GPtrArray) way_in = g_ptr_array_new();
    const Action *first =
        walk(actions, slot, entry_of(instances, slot), leaves_loop_head, NO_ID, way_in);
    if (first == NULL) {
        return;
    }
    g_autoptr(GPtrArray) history = g_ptr_array_new();
    walk_to_birth(actions, slot, history);
    g_ptr_array_extend(history, way_in, NULL, NULL);
    g_autoptr(Path) approach = path_of(instances, history);
    Pace pace = {slot, 1, g_ptr_array_new(), g_ptr_array_new()};
    const GPtrArray *openings = actions_at(actions, slot, first->step->from);
    for (guint i = 0; i < openings->len; i++) {
        g_autoptr(Path) round = round_from(actions, openings->pdata[i]);
        if (round != NULL) {
            measure(&pace, approach, round);
        }
    }
    g_array_append_val(paces, pace);
}

static void clear_pace(gpointer data) {
    g_ptr_array_unref(((Pace *)data)->extents);
    g_ptr_array_unref(((Pace *)data)->written);
}

GArray *paces_find(Actions *actions) {
    GArray *paces = g_array_new(false, false, sizeof(Pace));
    g_array_set_clear_func(paces, clear_pace);
    for (unsigned slot = 1; slot < actions_instances(actions)->count; slot++) {
        add_pace(actions, slot, paces);
    }
    return paces;
}
