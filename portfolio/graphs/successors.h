/* What a nested graph can become by one rule. */
#pragma once

#include "shared/rewriting/rewrite.h"

/* One way to apply a rule. The states of the source that take this way are those of `unfolded` that
 * have all its matched nodes and none of its absent ones. */
typedef struct {
    uint32_t rule;
    const NestedGraph *unfolded; /* the source's nodes, then copies; the origins are the source's */
    const bool *is_matched, *is_absent, *stays; /* by node of `unfolded` */
    const NestedGraph *result;                  /* the nodes that stay, then the new ones */
} Successor;

/* Return false to stop. */
typedef bool (*SuccessorVisitor)(const Successor *successor, void *context);

/* False if it was stopped. */
bool successors_visit(const RewriteSystem *system, const NestedGraph *source,
                      SuccessorVisitor visit, void *context);
