/* The questions of a task. Each needs a program of its own: all safety properties together,
 * termination, thread-termination, and each formula. There is always at least one. */
#pragma once

#include "shared/frontend/translate.h"

/* What people call them, such as "no-data-race, no-overflow" or "rule.prp:2". */
GStrv task_questions(const Task *task);

/* Drops all that the question with this index does not ask or assume. */
void task_narrow(Task *task, unsigned question);
