/* Which bad states a part of a strategy looks for. Together, the parts look for all. */
#pragma once

#include "portfolio/engine.h"

/* By step: the probes are dealt out to the parts in turn. The caller frees the list. */
bool *watched_probes(const Program *program, const Strategy *strategy);

bool is_deadlock_watched(const Program *program, const Strategy *strategy);
