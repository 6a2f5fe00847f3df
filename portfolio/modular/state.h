/* What is known of one thread at one location, and bounded disjunctions of such knowledge. */
#pragma once

#include "portfolio/modular/facts/join.h"

/* A set of claims (see claims.h), one bit for each. */
typedef uint64_t ClaimSet;

typedef struct {
    Facts *facts; /* about the thread's locals and the shared variables */
    ClaimSet claims;
    /* In a bag: in how many rounds it has grown, the last of them, and whether that is news. */
    unsigned growths;
    uint64_t last_round;
    bool is_pending;
} State;

/* Takes the facts. */
State *state_new(Facts *facts, ClaimSet claims);
State *state_copy(const State *state);
void state_free(State *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, state_free)

/* A disjunction of states, which it owns. States with different claims are never merged. */
typedef GPtrArray Bag;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bag, g_ptr_array_unref)

Bag *bag_new(void);
static inline State *bag_at(const Bag *bag, guint i) { return bag->pdata[i]; }

/* Takes `state`, and merges it with another if more than `width` would have the same claims. */
void bag_merge(Bag *bag, State *state, unsigned width);

/* For a bag that must stop growing: a state that has grown in several rounds is widened. With
 * FRESH_START as the round, its count starts again. Says whether the bag has grown. */
#define FRESH_START UINT64_MAX
bool bag_accumulate(Bag *bag, State *state, unsigned width, uint64_t round,
                    const Thresholds *thresholds);

/* Takes `state`, and appends it to `results` once with the facts of each member of the bag. */
void bag_conjoin(const Bag *bag, State *state, Bag *results);
