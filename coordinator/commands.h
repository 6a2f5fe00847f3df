/* The commands. Each gets its options and the words that they were parsed from, and returns the
 * exit status. It sets `error` for bad usage or input that it has not reported itself. */
#pragma once

#include "coordinator/options.h"

typedef int Command(const Options *options, char *const *arguments, GError **error);

Command command_verify;
Command command_check;
Command command_sweep;
Command command_report;
Command command_strategies;
Command command_draw;
