/* From the command line to the task that it asks about. */
#pragma once

#include "coordinator/options.h"
#include "shared/frontend/task.h"

/* Without --property, a task definition is checked for the properties that it lists, and anything
 * else for the default ones. NULL, with `error` set, on bad usage or input. */
Task *request_task(const Options *options, GError **error);

/* A definition may also list goals for test generators, which are no question to a verifier. */
bool listed_property_is_question(const ListedProperty *property);
