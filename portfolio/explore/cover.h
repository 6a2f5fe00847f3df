/* Covers all runs of a program by a series of exhaustive searches.
 *
 * The first is on the relaxed program, which has fewer states; if it meets a bad state that does
 * not replay, the next is on the program itself. If there turn out to be many threads, further
 * searches have a small limit on their number, which grows until one ends without having met it. */
#pragma once

#include "portfolio/explore/exhaust.h"

enum { MANY_THREADS = 128 };

typedef struct Cover Cover;

/* Sums over all the searches so far. */
typedef ExhaustionTally CoverTally;

Cover *cover_new(const Layout *layout, Pruning pruning);
void cover_free(Cover *cover);

/* Goes on for about this much effort, and returns whether it is over: with a counterexample that
 * has been replayed, or with all runs covered. */
bool cover_advance(Cover *cover, uint64_t effort, Schedule **counterexample);

/* Says that some run has MANY_THREADS, so that searches with few threads come first. */
void cover_expect_crowd(Cover *cover);

/* NULL, or why covering all runs will be no proof. */
const char *cover_doubt(const Cover *cover);

/* False while a proof is barred, or the states seem to have no end. */
bool cover_is_promising(const Cover *cover);

CoverTally cover_tally(const Cover *cover);
