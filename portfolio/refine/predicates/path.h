/* A sequence of transitions, executed symbolically. */
#pragma once

#include "portfolio/invariants/effect.h"
#include "portfolio/refine/predicates/predicates.h"

/* A conjunct of the guard of the transition at `position`, as that transition has it. */
typedef struct {
    uint32_t position;
    Term conjunct;
} GuardOrigin;

typedef struct {
    GPtrArray *transitions;
    /* The inputs of the transition at position i have version i + 1. No guard is there twice. */
    Effect effect;
    GArray *origins; /* GuardOrigin, for each guard of the effect */
} Path;

Path *path_new(const Program *program, size_t length, const Transition *const *transitions);
void path_free(Path *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Path, path_free)

static inline const Transition *path_transition(const Path *path, size_t position) {
    return path->transitions->pdata[position];
}

/* The value that `term` has after the transition. */
Term transition_apply(const Transition *transition, Term term);
