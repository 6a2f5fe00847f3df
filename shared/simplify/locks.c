#include "shared/simplify/locks.h"

#include "shared/program/queries.h"
#include "shared/simplify/edit.h"

/* The shared variable that `literal` says to be 0 or false, or NO_ID. */
static VariableId found_free(const Program *program, Term literal) {
    if (literal->kind != TERM_IS_ZERO && literal->kind != TERM_NOT) {
        return NO_ID;
    }
    Term tested = literal->arguments[0];
    return tested->kind == TERM_VARIABLE && is_shared(program, tested->symbol.variable)
               ? tested->symbol.variable
               : NO_ID;
}

static bool is_never_zero(const Program *program, Term value) {
    if (value == NULL || value->sort != SORT_INTEGER) {
        return value == term_true();
    }
    if (value->kind == TERM_VARIABLE) {
        return program_variable(program, value->symbol.variable)->low > 0;
    }
    return value->low > 0 || value->high < 0;
}

/* Says whether there is any. */
static bool find_candidates(Locks *locks) {
    const Program *program = locks->program;
    bool has_any = false;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        for (uint32_t i = 0; i < term_conjunct_count(step->guard); i++) {
            VariableId lock = found_free(program, term_conjunct(step->guard, i));
            if (lock != NO_ID && is_never_zero(program, step_value_for(step, lock))) {
                locks->is_lock[lock] = has_any = true;
            }
        }
    }
    return has_any;
}

LockSet locks_excluded_by(const Locks *locks, const Step *step) {
    LockSet excluded = locks->held[step->from];
    for (uint32_t i = 0; i < term_conjunct_count(step->guard); i++) {
        VariableId lock = found_free(locks->program, term_conjunct(step->guard, i));
        if (lock != NO_ID && locks->is_lock[lock]) {
            excluded = lock_set_with(excluded, lock);
        }
    }
    return excluded;
}

static bool may_free(const Locks *locks, const Step *step, VariableId lock) {
    return !is_never_zero(locks->program, step_value_for(step, lock));
}

static LockSet held_after(const Locks *locks, const Step *step) {
    LockSet held = locks->held[step->from];
    for (uint32_t i = 0; i < step->write_count; i++) {
        VariableId lock = step->writes[i];
        if (locks->is_lock[lock] && may_free(locks, step, lock)) {
            held = lock_set_without(held, lock);
        } else if (locks->is_lock[lock] && lock_set_has(locks_excluded_by(locks, step), lock)) {
            held = lock_set_with(held, lock);
        }
    }
    return held;
}

/* Leaves NULL where no thread gets. */
static void find_held(Locks *locks) {
    const Program *program = locks->program;
    for (RoutineId id = 0; id < program->routines->len; id++) {
        locks->held[program_routine(program, id)->entry] = lock_set_empty();
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (StepId id = 0; id < program->steps->len; id++) {
            const Step *step = program_step(program, id);
            if (!step_is_probe(step) && locks->held[step->from] != NULL) {
                LockSet old = locks->held[step->to];
                LockSet after = held_after(locks, step);
                locks->held[step->to] = old == NULL ? after : lock_set_common(old, after);
                has_changed |= locks->held[step->to] != old;
            }
        }
    }
}

static void free_places(void *places) { g_array_unref(places); }

/* From each lock to a GArray of LocationId: one like each location where it is held. */
static GHashTable *find_holders(const Locks *locks, const LocationId *alike) {
    GHashTable *holders = g_hash_table_new_full(NULL, NULL, NULL, free_places);
    for (LocationId id = 0; id < locks->program->locations->len; id++) {
        for (uint32_t i = 0; i < lock_set_size(locks->held[id]); i++) {
            void *lock = GUINT_TO_POINTER(lock_set_member(locks->held[id], i));
            GArray *places = g_hash_table_lookup(holders, lock);
            if (places == NULL) {
                places = g_array_new(FALSE, FALSE, sizeof(LocationId));
                g_hash_table_insert(holders, lock, places);
            }
            if (places->len == 0 ||
                g_array_index(places, LocationId, places->len - 1) != alike[id]) {
                g_array_append_val(places, alike[id]);
            }
        }
    }
    return holders;
}

static bool may_overlap_any(const Overlap *overlap, LocationId at, const GArray *places) {
    bool may = false;
    for (guint i = 0; places != NULL && !may && i < places->len; i++) {
        may = overlap_is_possible(overlap, at, g_array_index(places, LocationId, i));
    }
    return may;
}

/* A candidate is no lock if one thread may free it while another holds it. Says whether any is. */
static bool drop_broken(Locks *locks, const Overlap *overlap, const LocationId *alike) {
    g_autoptr(GHashTable) holders = NULL;
    bool has_dropped = false;
    for (StepId id = 0; id < locks->program->steps->len; id++) {
        const Step *step = program_step(locks->program, id);
        for (uint32_t i = 0; i < step->write_count; i++) {
            VariableId lock = step->writes[i];
            if (!locks->is_lock[lock] || !may_free(locks, step, lock) ||
                lock_set_has(locks_excluded_by(locks, step), lock)) {
                continue;
            }
            holders = holders != NULL ? holders : find_holders(locks, alike);
            if (may_overlap_any(overlap, step->from,
                                g_hash_table_lookup(holders, GUINT_TO_POINTER(lock)))) {
                locks->is_lock[lock] = false;
                has_dropped = true;
            }
        }
    }
    return has_dropped;
}

static LockSet without_broken(const Locks *locks, LockSet held) {
    LockSet kept = held;
    for (uint32_t i = 0; i < lock_set_size(held); i++) {
        if (!locks->is_lock[lock_set_member(held, i)]) {
            kept = lock_set_without(kept, lock_set_member(held, i));
        }
    }
    return kept;
}

Locks locks_recognise(const Program *program, const Overlap *overlap, const LocationId *alike) {
    uint32_t count = program->locations->len;
    Locks locks = {program, g_new0(bool, program->variables->len), g_new0(LockSet, count)};
    bool has_candidates = find_candidates(&locks);
    if (has_candidates) {
        find_held(&locks);
    }
    for (LocationId id = 0; id < count; id++) {
        locks.held[id] = locks.held[id] != NULL ? locks.held[id] : lock_set_empty();
    }
    if (has_candidates && drop_broken(&locks, overlap, alike)) {
        for (LocationId id = 0; id < count; id++) {
            locks.held[id] = without_broken(&locks, locks.held[id]);
        }
    }
    return locks;
}

void locks_clear(Locks *locks) {
    g_free(locks->is_lock);
    g_free(locks->held);
}
