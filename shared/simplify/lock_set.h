/* Sets of locks. A set is the conjunction of one Boolean for each lock, so equal sets are the same
 * pointer, however many locks a program has. */
#pragma once

#include "shared/term/term.h"

typedef Term LockSet;

static inline LockSet lock_set_empty(void) { return term_true(); }

bool lock_set_has(LockSet set, VariableId lock);

/* A set of 64 loses another member to make room. */
LockSet lock_set_with(LockSet set, VariableId lock);
LockSet lock_set_without(LockSet set, VariableId lock);

LockSet lock_set_common(LockSet first, LockSet second);
bool lock_sets_meet(LockSet first, LockSet second);

static inline uint32_t lock_set_size(LockSet set) { return term_conjunct_count(set); }
static inline VariableId lock_set_member(LockSet set, uint32_t index) {
    return term_conjunct(set, index)->symbol.variable;
}
