/* A program as Horn clauses, with one relation for each view.
 *
 * Take any view after a step. Before the step, its threads (but one just created) and the thread
 * that moved were a group of at most `width` + 1. So it is enough to have a clause for each such
 * group, each of its steps and each view that results. A group that is a view has that view as its
 * premise; one that is a thread too large has all the views within it. */
#pragma once

#include "portfolio/horn/view.h"
#include "portfolio/invariants/clauses.h"

typedef struct {
    Viewer *viewer;
    HornSystem *system; /* if it has a solution, no probe fails and no accesses race */
    GArray *views;      /* View, by relation; that of RELATION_BAD is empty */
} Encoding;

/* Takes over the program. NULL if there would be too many clauses. */
Encoding *encoding_new(Program *program, ViewShape shape);
void encoding_free(Encoding *encoding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoding, encoding_free)
