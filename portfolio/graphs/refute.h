/* The search for a real run that covers the target, or that is fair and never ends. */
#pragma once

#include "shared/rewriting/system.h"

/* A run as shared/rewriting/run.h lists it, or NULL. Each level allows more copies and states. */
GArray *refute_at_level(const Program *program, const RewriteSystem *system, unsigned level);

enum { REFUTE_LEVELS = 6 };
