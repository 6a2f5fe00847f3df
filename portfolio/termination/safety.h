/* Puts a question of safety to the other engines, from within a search for termination. */
#pragma once

#include "portfolio/engine.h"

/* As rewrite_begin, but the new program asks only whether a STEP_FAIL can be on. Every run of a
 * program for liveness is a run of it too, since ending one thread in place of all loses none. */
Program *safety_begin(const Program *program);

/* Adds a step of the old program, unless it is a probe. */
void safety_add_move(Program *program, Step step);

void safety_add_alarm(Program *program, const Step *beside, Term guard);

/* Asks modular, horn and refine in turn; the last may never answer. A counterexample has been
 * replayed, and a proof is one for safety_check. Only the wishes and counters of `port` are used.
 */
Outcome safety_decide(const Program *program, Port *port);

/* NULL if `proof`, which may be anything, is one for the program; else why it is not. */
const char *safety_check(const Program *program, const json_t *proof);
