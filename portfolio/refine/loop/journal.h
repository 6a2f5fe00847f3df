/* What each round found and learned, on standard error, if G_MESSAGES_DEBUG names "refine". */
#pragma once

#include "portfolio/refine/search/search.h"

/* Prints each leg as SLOT:STEP, with "!" if it woke a thread. */
void journal_path(const GArray *path, uint64_t state_count);

void journal_swap(const Proof *proof, Term violation);

/* Prints those that the proof does not have yet. */
void journal_predicates(const Proof *proof, const GPtrArray *predicates);
