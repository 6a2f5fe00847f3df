/* One task, from its input to its verdict, on any number of workers.
 *
 * The first worker's clerk prepares the program. Then strategies are dealt (dealer.h) until one
 * proves it, the clerk confirms a counterexample, all have given up, or a limit is reached. Then
 * the same is done for the next question, if there is one (answers.h). At last
 * every worker is told to leave, and the run is over when all have given their accounts. A run only
 * reacts: the crew (crew.h) feeds it messages and the time. */
#pragma once

#include "cluster/network.h"
#include "coordinator/answers.h"
#include "coordinator/options.h"

typedef struct Run Run;

/* `arguments` are the words that `options` were parsed from. Both must outlive the run. */
Run *run_new(Network *network, CommandKind command, const Options *options, char *const *arguments);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Workers may be added until the run is concluded. */
void run_add_worker(Run *run, uint32_t worker);
void run_hear(Run *run, uint32_t worker, const Message *message);

/* Whether the worker's next farewell is only that from an earlier question. */
bool run_keeps_worker(const Run *run, uint32_t worker);
void run_lose_worker(Run *run, uint32_t worker);

/* Applies the limits, and returns the seconds until that is due again. */
double run_keep_time(Run *run);

/* Concludes the run with UNKNOWN, unless it is concluded. */
void run_interrupt(Run *run);

bool run_is_concluded(const Run *run);
bool run_is_over(const Run *run);

/* Whether more workers could help now. */
bool run_is_searching(const Run *run);

/* Whether it ended by an interruption or the loss of all its workers, and so says nothing of the
 * task. */
bool run_was_cut_off(const Run *run);

/* One line on how it is going, which the caller frees. */
char *run_progress(const Run *run);

/* The rest is for a run that is over. */
const json_t *run_conclusion(const Run *run);

/* What --json writes. */
json_t *run_figures(const Run *run);

/* A winner has its strategy and cpu_s, and after TRUE its proofs and invariants. */
const Answers *run_answers(const Run *run);
