#include "portfolio/modular/state.h"

enum { EXACT_GROWTHS = 2, WIDENED_GROWTHS = 7 };

State *state_new(Facts *facts, ClaimSet claims) {
    State *state = g_new(State, 1);
    *state = (State){.facts = facts, .claims = claims, .is_pending = true};
    return state;
}

State *state_copy(const State *state) { return state_new(facts_copy(state->facts), state->claims); }

void state_free(State *state) {
    facts_free(state->facts);
    g_free(state);
}

Bag *bag_new(void) { return g_ptr_array_new_with_free_func((GDestroyNotify)state_free); }

static bool covers(const State *outer, const State *inner) {
    return outer->claims == inner->claims && facts_imply_all(inner->facts, outer->facts);
}

static bool is_covered(const Bag *bag, const State *state) {
    for (guint i = 0; i < bag->len; i++) {
        if (covers(bag_at(bag, i), state)) {
            return true;
        }
    }
    return false;
}

static uint32_t likeness(const Facts *first, const Facts *second) {
    uint32_t points = 0;
    for (uint32_t i = 0; i < first->count; i++) {
        const Fact *fact = &first->items[i];
        const Fact *other = facts_find(second, fact->form);
        points += other != NULL && other->range.low == fact->range.low;
        points += other != NULL && other->range.high == fact->range.high;
    }
    return points;
}

/* The member that `state` should be merged with, or NULL if it may stand alone. */
static State *choose_partner(const Bag *bag, const State *state, unsigned width) {
    State *best = NULL;
    uint32_t best_likeness = 0;
    unsigned count = 0;
    for (guint i = 0; i < bag->len; i++) {
        State *member = bag_at(bag, i);
        if (member->claims != state->claims) {
            continue;
        }
        if (width == 1 || covers(state, member)) {
            return member;
        }
        uint32_t points = likeness(member->facts, state->facts);
        if (count++ == 0 || points >= best_likeness) {
            best = member;
            best_likeness = points;
        }
    }
    return count >= width ? best : NULL;
}

static void absorb(State *member, State *state, JoinMode mode, const Thresholds *thresholds) {
    Facts *joined = facts_join(member->facts, state->facts, mode, thresholds);
    facts_free(member->facts);
    member->facts = joined;
    member->is_pending = true;
    state_free(state);
}

void bag_merge(Bag *bag, State *state, unsigned width) {
    if (width > 1 && is_covered(bag, state)) {
        state_free(state);
        return;
    }
    State *partner = choose_partner(bag, state, width);
    if (partner == NULL) {
        g_ptr_array_add(bag, state);
    } else {
        absorb(partner, state, JOIN_EXACT, NULL);
    }
}

bool bag_accumulate(Bag *bag, State *state, unsigned width, uint64_t round,
                    const Thresholds *thresholds) {
    if (is_covered(bag, state)) {
        state_free(state);
        return false;
    }
    State *partner = choose_partner(bag, state, width);
    if (partner == NULL) {
        *state = (State){state->facts, state->claims, .last_round = round, .is_pending = true};
        g_ptr_array_add(bag, state);
        return true;
    }
    partner->growths = round == FRESH_START ? 0 : partner->growths + (partner->last_round != round);
    partner->last_round = round;
    JoinMode mode = partner->growths <= EXACT_GROWTHS     ? JOIN_EXACT
                    : partner->growths <= WIDENED_GROWTHS ? JOIN_WIDEN
                                                          : JOIN_DROP;
    g_autoptr(Facts) before = facts_copy(partner->facts);
    absorb(partner, state, mode, thresholds);
    return !facts_are_same(before, partner->facts);
}

void bag_conjoin(const Bag *bag, State *state, Bag *results) {
    for (guint i = 0; i < bag->len; i++) {
        g_autoptr(State) both = state_copy(state);
        facts_add_all(both->facts, bag_at(bag, i)->facts);
        if (!both->facts->is_contradictory) {
            g_ptr_array_add(results, g_steal_pointer(&both));
        }
    }
    state_free(state);
}
