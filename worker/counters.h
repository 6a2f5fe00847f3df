/* A search's counters, in memory that its worker shares, so that they outlast a kill. */
#pragma once

#include "shared/system/json.h"

typedef struct Counters Counters;

Counters *counters_new(void);
void counters_free(Counters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, counters_free)

/* `name` is a literal. */
void counters_add(Counters *counters, const char *name, uint64_t amount);

json_t *counters_to_json(const Counters *counters);
