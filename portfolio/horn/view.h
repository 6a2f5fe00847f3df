/* Views: what a thread-modular invariant looks at.
 *
 * A view is the first thread and up to `width` others that have not ended, sorted by location. Its
 * invariant holds of the shared variables and those threads' locals, whichever threads one picks
 * and however many others there are. Two kinds of ghost variable may join them: for each location,
 * how many threads other than the first stand there; and for each thread, whether it is asleep. */
#pragma once

#include "portfolio/invariants/formula.h"
#include "portfolio/reduction/independence.h"
#include "shared/program/liveness.h"
#include "shared/program/overlap.h"

/* A clause looks at the first thread, a full view, one more thread, and the one that it creates. */
enum { MAX_VIEW_WIDTH = 3, MAX_VIEW_SLOTS = MAX_VIEW_WIDTH + 3 };

/* Slot 0 is the first thread. Unused locations are 0, so that views compare as bytes. */
typedef struct {
    uint32_t size;
    LocationId locations[MAX_VIEW_SLOTS];
} View;

typedef struct {
    unsigned width;
    bool has_counters;
    bool has_sleep_sets;
} ViewShape;

typedef struct {
    Program *program; /* with the ghost variables, which no step mentions */
    ViewShape shape;
    Liveness *liveness;
    Overlap *overlap;
    Independence *independence;
    GPtrArray *shared; /* Term: the shared variables that some step reads, and the counters */
    Term *counters;    /* by location; NULL where there is none */
    VariableId asleep;
} Viewer;

/* Takes over the program. */
Viewer *viewer_new(Program *program, ViewShape shape);
void viewer_free(Viewer *viewer);

/* A term of the program, as the thread in a slot reads it. */
Term slot_read(const Viewer *viewer, unsigned slot, Term term);

/* Whether the thread in a slot is asleep; plainly false if it cannot be. */
Term slot_is_asleep(const Viewer *viewer, unsigned slot);

/* Appends the variables of a view, where its i-th thread is in slot `slots[i]`. */
void view_variables(const Viewer *viewer, const View *view, const unsigned *slots,
                    GPtrArray *variables);

/* Whether threads that stand here take no more steps, and so belong to no view. */
bool location_has_ended(const Program *program, LocationId location);

/* False only if no run has threads at all these locations at once. */
bool view_is_possible(const Viewer *viewer, const View *view);

/* Appends the view's locations and a formula over its variables, as a line for people. */
void view_print(GString *text, const Viewer *viewer, const View *view, Term invariant);
