/* Recursion without a stack.
 *
 * In an infinite run, each recursive call either never returns, or returns and can be taken as one
 * step. So at each call the new program either descends, never to come back, or skips to the return
 * with any values that the call's summary allows. Where a call would return, a STEP_FAIL says that
 * its summary may not hold: so a proof for the new program proves the summaries too, by induction
 * on the depth of calls. */
#pragma once

#include "portfolio/termination/call.h"

typedef struct {
    const Program *original;
    Program *frame; /* without steps; the original's variables, and those for arguments */
    GArray *calls;  /* Call */
} Recursion;

/* NULL if the program has no recursive call, or one in which another thread or the formula could
 * see what happens. */
Recursion *recursion_new(const Program *program);
void recursion_free(Recursion *recursion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recursion, recursion_free)

static inline const Call *recursion_call(const Recursion *recursion, guint index) {
    return &g_array_index(recursion->calls, Call, index);
}

/* `claims` has a list (GPtrArray of Term) for each call: formulas without inputs over the arguments
 * and the state before the pop. NULL if a claim is no such formula. */
Program *recursion_remove(const Recursion *recursion, const GPtrArray *claims);

/* Whether a variable of such a program is the input that a STEP_FAIL makes equal to a claim; if so,
 * to which claim of which call. */
bool recursion_is_claim(const Program *program, Term variable, guint *call, guint *claim);
