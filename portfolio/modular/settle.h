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

/* By step id, whether the step is a probe that can be ignored: a STEP_FAIL or STEP_BLOCKED that is
 * never on, or a STEP_ACCESS that never races, in any run that respects `defined`. Free it with
 * g_free. */
bool *modular_settle(const Program *program, SettleEffort effort);
