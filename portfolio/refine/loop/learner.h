/* What a round does with its path: decides whether it can run, and if not, extends the proof. */
#pragma once

#include "portfolio/refine/loop/counterexample.h"
#include "portfolio/refine/loop/pool.h"

typedef struct Learner Learner;

/* The arguments outlive the result. */
Learner *learner_new(Product *product, const Strategy *strategy, Port *port, Ledger *ledger);
void learner_free(Learner *learner);

/* Fills `values` if the path can run. Its actions are those of `instances`. */
TraceStatus learner_check(Learner *learner, const Instances *instances, const GArray *path,
                          Values *values);

/* Adds predicates until the proof rules out the path; false if it finds none that do. Yields if the
 * proof seems only to unroll a loop. */
bool learner_refute(Learner *learner, const GArray *path);

/* Looks for a place where the path leaves the order of a loop only because the proof cannot tell
 * that two actions commute there, and adds predicates that can. False if it finds none. */
bool learner_reduce(Learner *learner, const GArray *path);

/* Whether the proof rules out the path, after adopting predicates from the pool. It adopts none
 * while they seem likely to cost more than they save. */
bool learner_adopt(Learner *learner, Pool *pool, const GArray *path);
