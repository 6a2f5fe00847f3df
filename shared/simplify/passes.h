/* The passes of simplification. Each changes a sealed program in place and leaves it sealed. Only
 * the last removes variables, so they keep their numbers until then. */
#pragma once

#include "shared/program/program.h"

/* Removes what cannot be reached, and assignments that no guard or probe depends on. */
void prune_program(Program *program);

/* The part of `prune_program` that leaves steps, arguments and results in place. It does not seal.
 */
void prune_assignments(Program *program);

/* Removes the STEP_ACCESS probes that race with nothing, and the failures that need another thread
 * where there is none. */
void drop_harmless_accesses(Program *program);

/* Makes a shared variable that only one thread uses a local. */
void localise_variables(Program *program);

/* Replaces a local by the term that it was assigned, where that still has the same value. */
void forward_definitions(Program *program);

/* Merges runs of steps that no other thread can tell from one, and drops dead assignments. */
void merge_steps(Program *program);

/* Narrows the ranges of shared counters that change only so often, if overflow is asked about. */
void bound_tallies(Program *program);

/* Narrows the range of an input that is only read modulo a constant. */
void narrow_periodic_inputs(Program *program);

/* Simplifies terms by the ranges of their variables, and narrows the variables' own. */
void propagate_ranges(Program *program);

/* Removes steps that do nothing, and for safety also those after which nothing matters. */
void take_shortcuts(Program *program);

/* Lets a thread start after its first step, if that only sets locals to constants. */
void fold_entries(Program *program);

/* Each of these says whether it has changed anything. */
bool unroll_loops(Program *program);
bool drop_idle_loops(Program *program);
bool clone_routines(Program *program);
bool split_arrays(Program *program);

/* Likewise. The constants that replace fresh numbers count down from `last_name`. */
bool name_single_draws(Program *program, Number *last_name);

/* A new program, without the variables and routines that are not used. */
Program *compact_program(const Program *old);
