/* A transition system with fairness, over terms alone: what ranking arguments are about.
 *
 * A state is a node and a value for each variable of version 0. A variable of any other version is
 * an input, chosen anew each time that a link is taken. An infinite run is fair if it meets each
 * obligation: it takes links that grant it infinitely often, or is excused from some point on. */
#pragma once

#include "shared/term/term.h"

enum { MAX_OBLIGATIONS = 64 };

/* Bit i stands for obligation i. */
typedef uint64_t Obligations;

typedef struct {
    Term variable;
    Term value;
} Change;

typedef struct {
    uint32_t from, to;
    Term guard;
    const Change *changes; /* all at once */
    uint32_t change_count;
    uint32_t label; /* for the caller's own use */
    Obligations grants;
    Term own_guard; /* only in a tail: the system's guard, without what the rules have added */
} Link;

typedef struct {
    uint32_t node_count;
    GArray *links; /* Link */
    Obligations obligations;
    /* The condition under which a state at `node` is excused. NULL if none ever is. */
    Term (*excuse)(const void *context, uint32_t node, unsigned obligation);
    /* What is always true of the variables that `term` reads. NULL if nothing is. */
    Term (*ranges)(const void *context, Term term);
    const void *context;
} FairSystem;

static inline Obligations obligation_bit(unsigned index) { return UINT64_C(1) << index; }

static inline Link *links_at(const GArray *links, size_t index) {
    return &g_array_index(links, Link, index);
}

/* The value that `term` has after the link. */
Term link_apply(const Link *link, Term term);

bool term_has_input(Term term);

/* The links that leave node n are those numbered order[starts[n]] to order[starts[n + 1] - 1]. */
typedef struct {
    uint32_t *starts, *order;
} Exits;

Exits exits_new(uint32_t node_count, const GArray *links);
void exits_clear(Exits *exits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exits, exits_clear)

/* For each node, a number below `node_count` that it shares with just those nodes that it can reach
 * and be reached from. */
uint32_t *links_components(uint32_t node_count, const GArray *links);

/* For each node, the least number of links from it to a goal; UINT32_MAX if there is no way. */
uint32_t *links_distances(uint32_t node_count, const GArray *links, const bool *is_goal);
