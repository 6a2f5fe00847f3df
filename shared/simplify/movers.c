#include "shared/simplify/movers.h"

#include "shared/simplify/edit.h"

static LocationKind kind_of(const Movers *movers, LocationId id) {
    return program_location(movers->program, id)->kind;
}

/* Other threads notice an atomic section, as it shuts them out. */
static bool enters_section(const Movers *movers, const Step *step) {
    return kind_of(movers, step->to) == LOCATION_ATOMIC &&
           (is_for_liveness(movers->program) || !sharing_is_alone(movers->sharing, step->to));
}

static bool writes_observed(const Movers *movers, const Step *step) {
    bool does = false;
    for (uint32_t i = 0; i < step->write_count; i++) {
        does |= program_variable(movers->program, step->writes[i])->role == ROLE_OBSERVED;
    }
    return does;
}

/* Each of two threads may hold a pointer to a block, which is lost only once one has really let go
 * of its own and the other is about to. So that step must not wait for a later one. */
static bool lets_go(const Movers *movers, const Step *step) {
    const Program *program = movers->program;
    bool may_lose = false;
    for (const Step *probe = steps_begin(program, step->from);
         probe < steps_end(program, step->from); probe++) {
        may_lose |= probe->kind == STEP_FAIL && (probe->violated & PROPERTY_VALID_MEMTRACK) != 0;
    }
    return may_lose && !sharing_is_alone(movers->sharing, step->to);
}

static bool is_free_choice(const Program *program, const Step *step) {
    bool is_free = step_reads_input(program, step);
    for (const Step *other = steps_begin(program, step->from);
         !is_free && other < steps_end(program, step->from); other++) {
        is_free = other != step && !step_is_probe(other) && other->guard != term_not(step->guard) &&
                  !term_is_false(term_and(step->guard, other->guard));
    }
    return is_free;
}

/* A stop ends the whole run, and a free choice may lead to waiting where fairness would not. */
static bool matters_for_liveness(const Movers *movers, const Step *step) {
    return writes_observed(movers, step) ||
           (!sharing_is_alone(movers->sharing, step->from) &&
            (kind_of(movers, step->to) == LOCATION_STOPPED ||
             is_free_choice(movers->program, step) ||
             !sharing_is_private(movers->sharing, step->from, step) ||
             !sharing_is_private(movers->sharing, step->to, step)));
}

/* `at` is where the thread stands when the other step is taken: before this one, or after. */
static bool can_swap(const Movers *movers, const Step *step, LocationId at) {
    return step->kind == STEP_MOVE && !enters_section(movers, step) &&
           !(is_for_liveness(movers->program) && matters_for_liveness(movers, step)) &&
           sharing_is_private(movers->sharing, at, step);
}

static bool never_waits(const Program *program, LocationId at) {
    Term is_enabled = term_false();
    for (const Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (!step_is_probe(step) && !step->is_spurious) {
            Term own = term_and(step->guard, step->defined);
            is_enabled = own == term_not(is_enabled) ? term_true() : term_or(is_enabled, own);
        }
    }
    return term_is_true(is_enabled);
}

/* A race or a deadlock needs several threads at their probes, so none may have shut another out. */
static bool may_append(const Movers *movers, const Path *path, const Step *step) {
    Phase phase = path->phase;
    switch (step->kind) {
    case STEP_FAIL:
        return phase != PHASE_COMMITTED || sharing_is_private(movers->sharing, step->from, step);
    case STEP_ACCESS:
    case STEP_BLOCKED:
    case STEP_JOIN: return phase == PHASE_PRIVATE;
    case STEP_CREATE:
    case STEP_MOVE: break;
    }
    if (enters_section(movers, step)) {
        return phase == PHASE_PRIVATE && !path->has_let_go;
    }
    return phase != PHASE_COMMITTED || can_swap(movers, step, step->from);
}

bool movers_allow(const Movers *movers, const Path *path, LocationId at) {
    const Program *program = movers->program;

    for (const Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (!may_append(movers, path, step)) {
            return false;
        }
    }
    /* To wait after mere reads is as good as to wait before them, unless runs must be fair. */
    bool may_wait =
        path->phase != PHASE_COMMITTED || (!path->has_written && !is_for_liveness(movers->program));
    return (may_wait && !path->has_let_go) || never_waits(program, at);
}

bool movers_hide_write(const Movers *movers, const Path *path, LocationId at) {
    bool hides = false;
    for (const Step *step = steps_begin(movers->program, at);
         path->has_observed && step < steps_end(movers->program, at); step++) {
        hides |= writes_observed(movers, step);
    }
    return hides;
}

void movers_advance(const Movers *movers, Path *path, const Step *step) {
    Phase phase = PHASE_COMMITTED;
    if (can_swap(movers, step, step->to)) {
        /* Those who wait for a lock may look at its value. */
        bool is_private =
            can_swap(movers, step, step->from) && (sharing_is_alone(movers->sharing, step->from) ||
                                                   !sharing_rewrites_lock(movers->sharing, step));
        phase = is_private ? PHASE_PRIVATE : PHASE_LOCKING;
    }
    if (phase > path->phase && step->position.line != 0) {
        path->position = step->position;
    }
    path->phase = MAX(path->phase, phase);
    path->has_observed |= writes_observed(movers, step);
    path->has_let_go |= lets_go(movers, step);
    path->has_written |= step->kind == STEP_CREATE || path->has_observed || path->has_let_go;
    for (uint32_t i = 0; i < step->write_count; i++) {
        path->has_written |= !sharing_is_unseen(movers->sharing, step->to, step->writes[i]);
    }
}
