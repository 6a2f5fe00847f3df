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

/* Whether the proof rules out the path, after adopting the triples that claim to do so. */
bool pool_refute(Pool *pool, Product *product, const GArray *path);
