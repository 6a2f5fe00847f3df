/* What actions mean: creation, joining, fresh numbers and probes as guards and updates. */
#pragma once

#include "portfolio/refine/model/action.h"

/* The transition for an action whose other fields are set. The caller owns its updates. */
Transition transition_of(const Instances *instances, const Action *action);

/* When a join of `thread` matches the finished thread in slot `joined`. */
Term transition_join_guard(const Instances *instances, unsigned thread, const Step *join,
                           unsigned joined);
