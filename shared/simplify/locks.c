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
    LockSet next = 1;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        for (uint32_t i = 0; i < term_conjunct_count(step->guard); i++) {
            VariableId lock = found_free(program, term_conjunct(step->guard, i));
            if (lock != NO_ID && locks->of_variable[lock] == 0 &&
                is_never_zero(program, step_value_for(step, lock))) {
                locks->of_variable[lock] = next;
                next <<= 1U;
            }
        }
    }
    return next != 1;
}

LockSet locks_excluded_by(const Locks *locks, const Step *step) {
    LockSet excluded = locks->held[step->from];
    for (uint32_t i = 0; i < term_conjunct_count(step->guard); i++) {
        VariableId lock = found_free(locks->program, term_conjunct(step->guard, i));
        excluded |= lock != NO_ID ? locks->of_variable[lock] : 0;
    }
    return excluded;
}

/* The locks that the step leaves other than 0, or those that it may make 0. */
static LockSet written_by(const Locks *locks, const Step *step, bool is_taken) {
    LockSet written = 0;
    for (uint32_t i = 0; i < step->write_count; i++) {
        VariableId id = step->writes[i];
        if (locks->of_variable[id] != 0 &&
            is_never_zero(locks->program, step_value_for(step, id)) == is_taken) {
            written |= locks->of_variable[id];
        }
    }
    return written;
}

static void find_held(Locks *locks) {
    const Program *program = locks->program;
    memset(locks->held, 0xFF, program->locations->len * sizeof(LockSet));
    for (RoutineId id = 0; id < program->routines->len; id++) {
        locks->held[program_routine(program, id)->entry] = 0;
    }
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (StepId id = 0; id < program->steps->len; id++) {
            const Step *step = program_step(program, id);
            if (!step_is_probe(step)) {
                LockSet taken = written_by(locks, step, true) & locks_excluded_by(locks, step);
                LockSet after = (locks->held[step->from] | taken) & ~written_by(locks, step, false);
                has_shrunk |= (locks->held[step->to] & ~after) != 0;
                locks->held[step->to] &= after;
            }
        }
    }
}

/* The candidates that one thread may free while another holds them. */
static LockSet find_broken(const Locks *locks, const Overlap *overlap, const LocationId *alike) {
    const Program *program = locks->program;
    uint32_t count = program->locations->len;
    g_autofree LockSet *held = g_new0(LockSet, count);
    g_autofree LockSet *forced = g_new0(LockSet, count);
    for (LocationId id = 0; id < count; id++) {
        held[alike[id]] |= locks->held[id];
        for (const Step *step = steps_begin(program, id); step < steps_end(program, id); step++) {
            forced[alike[id]] |= written_by(locks, step, false) & ~locks_excluded_by(locks, step);
        }
    }
    LockSet broken = 0;
    for (LocationId forcer = 0; forcer < count; forcer++) {
        for (LocationId holder = 0; (forced[forcer] & ~broken) != 0 && holder < count; holder++) {
            LockSet both = forced[forcer] & held[holder];
            broken |= both != 0 && overlap_is_possible(overlap, forcer, holder) ? both : 0;
        }
    }
    return broken;
}

Locks locks_recognise(const Program *program, const Overlap *overlap, const LocationId *alike) {
    Locks locks = {program, g_new0(LockSet, program->variables->len),
                   g_new0(LockSet, program->locations->len)};
    if (!find_candidates(&locks)) {
        return locks;
    }
    find_held(&locks);
    LockSet broken = find_broken(&locks, overlap, alike);
    for (VariableId id = 0; id < program->variables->len; id++) {
        locks.of_variable[id] &= ~broken;
    }
    for (LocationId id = 0; id < program->locations->len; id++) {
        locks.held[id] &= ~broken;
    }
    return locks;
}

void locks_clear(Locks *locks) {
    g_free(locks->of_variable);
    g_free(locks->held);
}
