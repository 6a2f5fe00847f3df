/* A worker's pool of encoded triples, and what it still owes to each neighbour and search.
 *
 * Neighbours form a tree. Each worker passes a triple that is new to it on to all but the source,
 * so triples are merged at every level. Every buffer has a bound; the largest triples go first. */
#pragma once

#include "shared/system/json.h"

enum { MAX_TRIPLE_BYTES = 4096, MAX_POOLED_TRIPLES = 16384, MAX_OWED_TRIPLES = 2048 };

typedef struct Exchange Exchange;
typedef struct Outlet Outlet;

Exchange *exchange_new(void);
void exchange_free(Exchange *exchange);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exchange, exchange_free)

/* A new receiver, which is owed all that the pool holds. */
Outlet *exchange_open(Exchange *exchange);
void exchange_close(Exchange *exchange, Outlet *outlet);

/* Adds an array of triples, and returns how many were new. `source` may be NULL. */
unsigned exchange_add(Exchange *exchange, const json_t *triples, const Outlet *source);

bool outlet_is_owed(const Outlet *outlet);

/* An array of the smallest triples that are owed, of at most `budget` bytes together. */
json_t *outlet_take_batch(Outlet *outlet, size_t budget);
