/* The coordinator's hands. The coordinator itself never holds a program: a clerk, in a process of
 * its own on one of the run's workers, translates the input and later judges counterexamples. So
 * limits and signals apply to the front end as to a search, and a sweep translates in parallel. */
#pragma once

#include "shared/message/link.h"

/* What every worker's process runs: a worker that can start a clerk. */
void serve_as_worker(Link *link);
