#include "portfolio/refine/search/product.h"

#include <assert.h>

#include "portfolio/reduction/sleep_set.h"
#include "portfolio/refine/model/watch.h"

static void choose_relations(Product *product) {
    bool is_stratified = product->commute == COMMUTE_STRATIFIED;
    product->level_count = is_stratified ? 2 : 1;
    product->relations[1] = RELATION_CONCRETE;
    if (is_stratified || product->commute == COMMUTE_ABSTRACT) {
        product->relations[0] = RELATION_ABSTRACT;
    } else {
        product->relations[0] =
            product->commute == COMMUTE_SYNTACTIC ? RELATION_SYNTACTIC : RELATION_CONCRETE;
    }
}

Product *product_new(const Program *program, const Strategy *strategy, unsigned cap) {
    Product *product = g_new0(Product, 1);
    bool watches_deadlock = is_deadlock_watched(program, strategy);
    product->commute = strategy_commute(strategy);
    product->sleep = product->commute == COMMUTE_NONE ? SLEEP_NONE : strategy_sleep(strategy);
    product->is_watched = watched_probes(program, strategy);
    product->is_muted = g_new0(bool, program->steps->len + 1);
    product->instances = instances_new(program, cap);
    product->actions = actions_new(product->instances);
    product->order = order_new(program, strategy->choices[AXIS_ORDER]);
    product->independence = independence_new(program);
    if (product->sleep == SLEEP_MEMBRANE) {
        product->twins = twins_find(product->actions);
    }
    product->controls = controls_new(product->actions, product->order, &product->twins,
                                     product->is_watched, watches_deadlock);
    controls_shuffle_branches(product->controls, strategy->seed);
    product->proof = proof_new(product->instances);
    product->hoare = hoare_new(product->proof, product->instances);
    product->commutation = commutation_new(product->proof, product->actions, product->independence);
    choose_relations(product);
    for (unsigned level = 0; level < product->level_count; level++) {
        product->outlooks[level] = outlooks_new(
            (OutlookSetting){product->actions, product->order, product->commutation,
                             product->relations[level], product->is_watched, watches_deadlock});
    }
    return product;
}

void product_free(Product *product) {
    for (unsigned level = 0; level < product->level_count; level++) {
        outlooks_free(product->outlooks[level]);
    }
    commutation_free(product->commutation);
    hoare_free(product->hoare);
    proof_free(product->proof);
    controls_free(product->controls);
    independence_free(product->independence);
    order_free(product->order);
    actions_free(product->actions);
    instances_free(product->instances);
    g_free(product->is_watched);
    g_free(product->is_muted);
    g_free(product);
}

void product_restart(Product *product) {
    hoare_restart(product->hoare);
    if (commutation_restart(product->commutation) && product->relations[0] == RELATION_ABSTRACT) {
        outlooks_forget(product->outlooks[0]);
    }
}

PredicateSet product_learn(Product *product, const GPtrArray *formulas) {
    PredicateSet added = {0};
    for (guint i = 0; i < formulas->len; i++) {
        proof_add_conjuncts(product->proof, formulas->pdata[i], &added);
    }
    product_restart(product);
    return added;
}

void product_mute(Product *product, const Action *alarm) {
    product->is_muted[alarm->step->id] = true;
}

void product_forget(Product *product) {
    product_restart(product);
    for (unsigned level = 0; level < product->level_count; level++) {
        outlooks_forget(product->outlooks[level]);
    }
    proof_forget_uses(product->proof);
}

State product_start(Product *product) {
    Edge start = controls_start(product->controls);
    const PredicateSet *known =
        hoare_after(product->hoare, hoare_nothing(product->hoare), start.action);
    assert(known != NULL);
    return (State){.control = start.target, .known = known, .budget = product->level_count - 1};
}

static const PredicateSet *condition(const Product *product, const PredicateSet *known) {
    return product->commute == COMMUTE_SEMANTIC ? hoare_nothing(product->hoare) : known;
}

/* An alarm that was off before the action and that the action cannot turn on is still off. This
 * must hold at every level, since the state before may have been checked for any of them. */
static bool stays_off(Product *product, const PredicateSet *before, const Action *action,
                      const Action *alarm) {
    bool stays = true;
    for (unsigned level = 0; stays && level < product->level_count; level++) {
        stays = commutation_holds(product->commutation, product->relations[level], action, alarm,
                                  condition(product, before));
    }
    return stays;
}

const Action *product_alarm(Product *product, const PredicateSet *before, const Action *action,
                            const Control *control, const PredicateSet *after) {
    bool is_reduced = action->kind == ACTION_MOVE && product->sleep != SLEEP_NONE;
    ThreadSet moved = action->threads | action_partners(action) | product->twins.all;
    for (uint32_t i = 0; i < control->alarm_count; i++) {
        const Action *alarm = control->alarms[i];
        bool is_old = is_reduced && !(alarm->threads & moved);
        if (product->is_muted[alarm->step->id] ||
            (is_old &&
             commutation_holds(product->commutation, RELATION_SYNTACTIC, action, alarm, before)) ||
            hoare_disables(product->hoare, after, alarm) ||
            (is_old && stays_off(product, before, action, alarm))) {
            continue;
        }
        return alarm;
    }
    return NULL;
}

/* Of twins that stand at one place, the first shows all that the others can do. */
static ThreadSet without_repeats(const Twins *twins, const Control *control, ThreadSet threads) {
    for (uint32_t i = 0; twins->all != 0 && i < control->ranked_count; i++) {
        ThreadSet first = thread_set_of(control->ranked[i]) & threads;
        threads &= first | ~twins_follow(twins, first, control->locations, control->locations);
    }
    return threads;
}

Expansion expansion_start(Product *product, const State *from) {
    Expansion expansion = {.from = *from, .sleepy = from->sleep};
    Outlooks *outlooks = product->outlooks[from->budget];
    ThreadSet asleep = sleep_map_threads(&from->sleep);
    expansion.threads = product->sleep == SLEEP_MEMBRANE
                            ? outlooks_membrane(outlooks, from->control)
                            : from->control->unfinished;
    expansion.threads =
        without_repeats(&product->twins, from->control, expansion.threads & ~asleep);
    if (expansion.threads != 0 && outlooks_are_asleep(outlooks, from->control, asleep)) {
        expansion.threads = 0;
    }
    return expansion;
}

bool expansion_advance(Expansion *expansion) {
    const Control *control = expansion->from.control;
    const Edge *previous = expansion->edge;
    uint32_t next = previous == NULL ? 0 : (uint32_t)(previous - control->edges) + 1;
    while (next < control->edge_count &&
           !(control->edges[next].action->threads & expansion->threads)) {
        next++;
    }
    if (next == control->edge_count) {
        return false;
    }
    expansion->edge = &control->edges[next];
    if (previous != NULL && previous->action->threads != expansion->edge->action->threads) {
        sleep_map_add(&expansion->sleepy, action_thread(previous->action), expansion->price);
        expansion->price = 0;
    }
    return true;
}

typedef struct {
    Product *product;
    const State *from;
    const Action *step;
} Crossing;

static bool thread_commutes(const Crossing *crossing, unsigned level, unsigned thread) {
    Product *product = crossing->product;
    const GPtrArray *actions =
        actions_at(product->actions, thread, crossing->from->control->locations[thread]);
    for (guint i = 0; i < actions->len; i++) {
        const Action *sleeper = actions->pdata[i];
        if (sleeper->kind == ACTION_MOVE &&
            !commutation_holds(product->commutation, product->relations[level], crossing->step,
                               sleeper, condition(product, crossing->from->known))) {
            return false;
        }
    }
    return true;
}

static ThreadSet commuters(void *context, unsigned level, ThreadSet threads) {
    const Crossing *crossing = context;
    const Step *step = crossing->step->step;
    /* Independence holds at every level, but knows nothing of the slots of creates and joins. */
    ThreadSet result = step->kind != STEP_MOVE
                           ? 0
                           : sleep_set_after(crossing->product->independence,
                                             crossing->from->control->locations, threads, step->id);
    for (ThreadSet rest = threads & ~result; rest;) {
        unsigned thread = thread_set_take(&rest);
        result |= thread_commutes(crossing, level, thread) ? thread_set_of(thread) : 0;
    }
    return result;
}

State expansion_target(Product *product, Expansion *expansion, const PredicateSet *known,
                       unsigned budget) {
    const State *from = &expansion->from;
    State target = {.control = controls_follow(product->controls, from->control, expansion->edge),
                    .known = known,
                    .budget = budget};
    if (product->sleep != SLEEP_NONE) {
        Crossing crossing = {product, from, expansion->edge->action};
        target.sleep = sleep_map_after(&expansion->sleepy, budget, commuters, &crossing);
    }
    /* If no bad run starts with a step of one twin, none starts with that step of another. */
    for (unsigned level = 0; level < MAX_LEVELS; level++) {
        target.sleep.within[level] =
            twins_follow(&product->twins, target.sleep.within[level], from->control->locations,
                         target.control->locations);
    }
    expansion->price = MAX(expansion->price, budget);
    return target;
}
