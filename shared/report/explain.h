/* Verdicts, explained for people. Each function returns whole lines, which the caller frees. */
#pragma once

#include "shared/frontend/translate.h"
#include "shared/run/schedule.h"

/* For a schedule that replays to a violation: one line in a compiler's style, then the schedule
 * with source lines and values. Shorten the schedule first. */
char *explain_counterexample(const Program *program, const Schedule *schedule);

/* The line above a TRUE: what was proved, and what was assumed. */
char *explain_proof(const Task *task, const Program *program);
