/* Goes through all the ways in which a step can turn out.
 *
 * An input with few representatives takes each in turn; any other becomes a symbol. A symbolic
 * condition splits into the cases that the path condition allows. The step is evaluated again for
 * each combination, following a trail of the choices made so far. */
#pragma once

#include "portfolio/explore/path.h"
#include "portfolio/explore/recycle.h"
#include "portfolio/explore/representatives.h"

typedef struct {
    uint32_t taken, count;
} Fork;

typedef struct {
    Chooser chooser;
    World *world;
    Paths *paths;
    Recycler *recycler;
    Representatives *representatives; /* by variable; NULL until an input is drawn */
    Mentions used;
    GArray *trail;     /* Fork */
    uint32_t position; /* in the trail */
    /* While `is_single` is set, a choice is not entered in the trail; it only sets `has_forked`. */
    bool is_single, has_forked;
    bool has_looked_around; /* set when a result depends on the path condition or on what is in use
                             */
} Cases;

/* Makes the world too. */
void cases_init(Cases *cases, const Layout *layout);
void cases_release(Cases *cases);

/* Moves on to the next combination. If there is none it returns false, ready for another step. */
bool cases_advance(Cases *cases);

/* Whether a condition holds in the present case. */
static inline bool cases_decide(Cases *cases, Value condition) {
    return (value_is_plain(condition) ? condition
                                      : cases->chooser.settle(&cases->chooser, condition)) != 0;
}
