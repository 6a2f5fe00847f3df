/* The structural counter abstraction: a location for each graph of an invariant, a counter for each
 * of its nodes, and for each way to apply a rule a transfer that says where the counted nodes go.
 */
#pragma once

#include "portfolio/graphs/cover.h"

typedef enum {
    SHARE_ONE,    /* a node that the rule matches or creates */
    SHARE_SOME,   /* any number of the origin's nodes, or of new ones */
    SHARE_MAYBE,  /* at most one of them */
    SHARE_REST,   /* those that no other share takes */
    SHARE_NO_REST /* there are no such nodes */
} ShareKind;

typedef struct {
    ShareKind kind;
    uint32_t origin; /* a node of the source, or NO_ID if it is new */
    uint32_t target; /* a node of the destination, or NO_ID if it is deleted */
} Share;

typedef struct {
    uint32_t rule;
    uint32_t from, to;
    GArray *shares; /* Share; each node of the source has one of the last two kinds */
    /* The rule is enabled in each state that has a node for each SHARE_ONE, and no other node of an
     * origin whose nodes may be in its `no` graph. */
    bool is_certain;
    GArray *barring; /* uint32_t: those origins */
} Transfer;

/* What is known of a node of depth 0 in the states that reach a location. */
typedef enum { PRESENCE_THERE = 1, PRESENCE_MISSING = 2 } Presence;

typedef struct {
    const GPtrArray *cover;
    GArray *transfers;  /* Transfer: those that a run may take */
    uint8_t **presence; /* by location and node; NULL for a location that no run reaches */
} Transfers;

/* NULL if the graphs, which may be any, are no inductive invariant. They outlive the result. */
Transfers *transfers_new(const RewriteSystem *system, const GPtrArray *cover);
void transfers_free(Transfers *transfers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transfers, transfers_free)

static inline const Share *share_at(const Transfer *transfer, guint index) {
    return &g_array_index(transfer->shares, Share, index);
}
