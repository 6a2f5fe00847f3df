/* The ranking functions that searches pass to each other. They are only ever candidates: a rule of
 * tail.h or a safety engine checks each use, whoever found the function.
 *
 * Searches name threads differently, so here a local has no owner. */
#pragma once

#include "portfolio/engine.h"

typedef struct {
    const Program *program;
    Port *port;
    GPtrArray *functions; /* Term: this search's own, and those that it has received */
    GPtrArray *unused;    /* the received ones that have not served yet */
} Hints;

Hints hints_new(const Program *program, Port *port);
void hints_clear(Hints *hints);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hints, hints_clear)

/* Says that a function has served, and sends it unless it is known. Its locals may have owners. */
void hints_offer(Hints *hints, Term function);

/* The functions, with all that has arrived, which a thread of the routine could compute. */
GPtrArray *hints_for(Hints *hints, RoutineId routine);

Term term_without_owners(Term term);

/* Whether the term reads only shared variables and locals of the routine, which may be NO_ID. */
bool term_is_visible_in(const Program *program, RoutineId routine, Term term);
