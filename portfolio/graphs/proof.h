/* Proofs about rewriting systems: an invariant and, for termination, ranking functions. */
#pragma once

#include <jansson.h>

#include "portfolio/graphs/counter_system.h"
#include "portfolio/ranking/ranking.h"

typedef struct {
    GPtrArray *cover; /* NestedGraph * */
    bool is_fair;     /* the ranking functions rest on weak fairness */
    GArray *uses;     /* RuleUse */
} GraphProof;

void graph_proof_clear(GraphProof *proof);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GraphProof, graph_proof_clear)

/* Whether some state that the transfers reach may cover the target. */
bool graph_target_is_possible(const RewriteSystem *system, const Transfers *transfers);

json_t *graph_proof_to_json(const GraphProof *proof);

/* NULL if `json`, which may be anything, proves the program; else why it does not. */
const char *graph_proof_check(const Program *program, const RewriteSystem *system,
                              const json_t *json);

char *graph_proof_text(const RewriteSystem *system, const GraphProof *proof);
