#include "portfolio/refine/model/pair.h"

#include "portfolio/refine/model/swap.h"

enum { MAX_PARALLEL_STEPS = 4 };

static Transition any_parallel(Actions *actions, const Action *action) {
    const Transition *parallel[MAX_PARALLEL_STEPS] = {&action->transition};
    uint32_t count = 1;
    if (action->step->kind == STEP_MOVE) {
        const GPtrArray *others = actions_at(actions, action_thread(action), action->step->from);
        for (guint i = 0; i < others->len && count < MAX_PARALLEL_STEPS; i++) {
            const Action *other = others->pdata[i];
            if (other != action && other->step->kind == STEP_MOVE &&
                other->step->to == action->step->to) {
                parallel[count++] = &other->transition;
            }
        }
    }
    return swap_first_enabled(count, parallel);
}

static void swapped_clear(Swapped *swapped) {
    g_free((gpointer)swapped->own.updates);
    g_free((gpointer)swapped->any.updates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Swapped, swapped_clear)

/* An abstraction gets inputs of this version. */
static Swapped swapped_of(Actions *actions, const Action *action, GHashTable *mentioned,
                          uint32_t version) {
    const Program *program = &actions_instances(actions)->program;
    const Transition *own = &action->transition;
    Swapped concrete = {swap_first_enabled(1, &own), any_parallel(actions, action)};
    if (mentioned == NULL) {
        return concrete;
    }
    Swapped abstract = {swap_abstract(program, own, mentioned, version),
                        swap_abstract(program, &concrete.any, mentioned, version)};
    swapped_clear(&concrete);
    return abstract;
}

Term pair_violation(Actions *actions, const Action *step, const Action *sleeper,
                    GHashTable *mentioned) {
    g_auto(Swapped) first = swapped_of(actions, step, mentioned, 1);
    g_auto(Swapped) second = swapped_of(actions, sleeper, mentioned, 2);
    if (!first.own.guard || !first.any.guard || !second.own.guard || !second.any.guard) {
        return term_true();
    }
    return sleeper->kind == ACTION_MOVE ? swap_violation(&first, &second)
                                        : swap_raises_alarm(&first.own, &second.own);
}
