/* Whether a union of well-founded relations covers every pair of visits to a loop head, as a
 * question of safety. A visit is a step from the head that stays in its loop.
 *
 * At any one visit, one thread may save the value of each ranking function, and go on in a copy of
 * the loop. At each later visit a probe is on, unless some function was not negative and has
 * fallen. If no probe can be on, then by Ramsey's theorem no thread visits the head for ever.
 *
 * It is enough to compare the visits from some point on. So once the values are saved, no step is
 * taken that a run can take only finitely often. */
#pragma once

#include "portfolio/termination/method.h"

typedef struct {
    const Claim *claim;
    /* LocationId: every cycle of the routine passes one. Those before `index` are proved. */
    GArray *heads;
    guint index;
    GPtrArray *functions; /* Term: over shared variables and the routine's locals */
} Watch;

/* The heads of a routine, outer loops first; NULL if it has a loop of joins alone. */
GArray *watch_heads(const Program *program, RoutineId routine);

/* The variables and locations of the claim's program keep their numbers, and the copy comes after
 * them. What is not modelled is left to watch_doubts. */
Program *watch_program(const Watch *watch);

/* The program, with the question whether it can reach something that is not modelled. */
Program *watch_doubts(const Program *program);
