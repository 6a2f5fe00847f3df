/* The judge's view of a trap (Schedule.trap): a recurrent set over several locations, for a lone
 * thread whose rounds need not all take the same path. */
#pragma once

#include "shared/run/schedule.h"

/* The trap's formula at a location; NULL if it has none there. */
Term trap_at(const Schedule *schedule, LocationId location);

/* The constant that the first move of the loop to read this input gives it, or NULL. */
Term trap_input(const Schedule *schedule, VariableId input);

/* If this holds for all values of its inputs, a thread at the location can take one or more steps
 * into the trap. None of them is spurious, reads a guess or passes what is not modelled. */
Term trap_leads_back(const Program *program, const Schedule *schedule, LocationId location);
