/* The thread-modular analysis as a service: which probes need no further thought.
 *
 * It calls no solver and reads no clock, so a checker that runs it again on the same program gets
 * the same answer. */
#pragma once

#include "shared/program/program.h"

typedef enum {
    SETTLE_QUICK,    /* held locks, create and join, and the facts that no other thread touches */
    SETTLE_CAREFUL,  /* also invariants, counters and fresh objects */
    SETTLE_THOROUGH, /* the same with more cases kept apart */
} SettleEffort;

/* Gives a false guard to each probe that can be ignored: a STEP_FAIL or STEP_BLOCKED that is never
 * on, or a STEP_ACCESS that never races, in any run that respects `defined`. Everything keeps its
 * number, and the program stays sealed. Returns how many such probes there are. */
unsigned modular_settle(Program *program, SettleEffort effort);

/* False only if no-deadlock is not asked, or holds. */
bool modular_may_deadlock(const Program *program);
