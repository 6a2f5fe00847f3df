/* Results by term, for one walk at a time: starting another forgets them. */
#pragma once

#include "shared/term/term.h"

typedef struct {
    GArray *entries;
    size_t size; /* of a result */
    uint32_t walks;
} Memo;

uint32_t memo_start(Memo *memo);
const void *memo_find(const Memo *memo, uint32_t walk, Term term);
void memo_keep(Memo *memo, uint32_t walk, Term term, const void *result);
