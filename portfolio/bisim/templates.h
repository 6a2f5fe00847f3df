/* The predicate templates of each location.
 *
 * A predicate belongs to a path of `depth` + 1 rules: its test is the last rule's guard, and its
 * premise is that the others can be taken. A template of a location is a predicate that may come up
 * later, and for each of its data variables the variable whose present value it will descend from.
 */
#pragma once

#include "portfolio/bisim/diagram.h"
#include "portfolio/bisim/meaning.h"

typedef struct {
    Term premise, test;  /* both as they read where the path starts */
    GPtrArray *data;     /* its data variables */
    Meanings *instances; /* what its test has become in symbolic states */
} Predicate;

typedef struct {
    Predicate *predicate;
    Term sources[]; /* by data variable; NULL if that is reset on the way */
} Template;

typedef struct {
    GPtrArray *at; /* by location: a list of Template * */
    GPtrArray
        *short_paths; /* by location: the conditions (Term) of its paths of up to `depth` rules */
    GHashTable *predicates; /* by the ids of premise and test */
    GHashTable *all;        /* from a template's bytes to itself */
    size_t count;           /* summed over the locations */
} Templates;

/* NULL if there are too many. */
Templates *templates_new(const Diagram *diagram, uint32_t location_count, unsigned depth);
void templates_free(Templates *templates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Templates, templates_free)
