/* Counterexamples of rewriting systems: real runs on plain graphs.
 *
 * A run is a list of numbers (Schedule.rewrites): the copies of each group of the initial graph, as
 * nested_instantiate asks for them; then for each step the rule, the node that each node of its
 * `pre` graph matches, and the copies of the groups that it creates. RUN_LOOP_MARK stands before
 * the steps that are repeated for ever. */
#pragma once

#include "shared/rewriting/system.h"
#include "shared/run/replay.h"

#define RUN_LOOP_MARK NO_ID

enum { MAX_STATE_NODES = 2000 };

/* Whether the steps that led from `start` to `end` can be repeated for ever, fairly. `is_taken`
 * says by rule whether it is one of them, and `is_excused` whether it was disabled as fairness
 * asks. */
bool rewriting_loop_repeats(const RewriteSystem *system, Fairness fairness,
                            const NestedGraph *start, const NestedGraph *end, const bool *is_taken,
                            const bool *is_excused);

typedef struct {
    GPtrArray *states;   /* NestedGraph *; the first is the initial one */
    GArray *rules;       /* uint32_t: the rule that leads from each state to the next */
    uint32_t loop_start; /* the state at which the loop begins, or NO_ID */
} RewritingRun;

/* Judges a list of numbers, which may be anything, and keeps in `run` what it has passed. */
Replay rewriting_replay(const Program *program, const RewriteSystem *system, const GArray *numbers,
                        RewritingRun *run);
void rewriting_run_clear(RewritingRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RewritingRun, rewriting_run_clear)

/* The text for people of a run that replays. */
char *rewriting_explain(const Program *program, const GArray *numbers);
