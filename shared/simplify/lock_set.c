#include "shared/simplify/lock_set.h"

enum { MAX_SIZE = 64 };

bool lock_set_has(LockSet set, VariableId lock) {
    if ((set->variable_mask & term_variable_bit(lock)) == 0) {
        return false;
    }
    bool has = false;
    for (uint32_t i = 0; i < lock_set_size(set); i++) {
        has |= lock_set_member(set, i) == lock;
    }
    return has;
}

static LockSet only(VariableId lock) {
    return term_variable((Symbol){.variable = lock}, SORT_BOOLEAN);
}

/* The members of `set` that are in `other`, or those that are not. */
static LockSet filter(LockSet set, LockSet other, bool are_in_other) {
    Term kept[MAX_SIZE];
    uint32_t count = 0;
    for (uint32_t i = 0; i < lock_set_size(set); i++) {
        if (lock_set_has(other, lock_set_member(set, i)) == are_in_other) {
            kept[count++] = term_conjunct(set, i);
        }
    }
    return count == lock_set_size(set) ? set : term_all(count, kept);
}

LockSet lock_set_without(LockSet set, VariableId lock) {
    return lock_set_has(set, lock) ? filter(set, only(lock), false) : set;
}

LockSet lock_set_with(LockSet set, VariableId lock) {
    if (lock_set_has(set, lock)) {
        return set;
    }
    bool is_full = lock_set_size(set) == MAX_SIZE;
    return term_and(is_full ? lock_set_without(set, lock_set_member(set, 0)) : set, only(lock));
}

LockSet lock_set_common(LockSet first, LockSet second) {
    return first == second ? first : filter(first, second, true);
}

bool lock_sets_meet(LockSet first, LockSet second) {
    for (uint32_t i = 0; i < lock_set_size(first); i++) {
        if (lock_set_has(second, lock_set_member(first, i))) {
            return true;
        }
    }
    return false;
}
