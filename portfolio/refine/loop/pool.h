/* Sharing: the triples that other searches have sent, and the sending of our own.
 *
 * A needless predicate multiplies states, and its variables destroy abstract commutativity. So what
 * arrives waits in the pool, and only predicates that refute the path in hand join the proof. Their
 * triples are then checked like any others, so a false one costs time and nothing else. */
#pragma once

#include "portfolio/refine/search/search.h"

typedef struct Pool Pool;

/* The port outlives the result. */
Pool *pool_new(Port *port);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/* Sends the triples that the proof has learned since the last call. */
void pool_publish(Pool *pool, Proof *proof);

/* Looks for a chain of pooled triples that claims to rule out the path. Returns how many it takes,
 * or 0 if there is none, and adds their predicates (Term) to `predicates`. */
unsigned pool_find_refutation(Pool *pool, const GArray *path, GPtrArray *predicates);
