/* Violation witnesses in SV-COMP's formats. */
#pragma once

#include "shared/frontend/translate.h"
#include "shared/run/schedule.h"

/* Writes a schedule that replays to a violation: as YAML if `path` ends in .yml or .yaml, else as
 * GraphML. False, with `error` set, if a file cannot be read or written. */
bool witness_write(const char *path, const Task *task, const Program *program,
                   const Schedule *schedule, GError **error);
