/* The argument that one program has no counterexample: its graph, invariants, and rules. */
#pragma once

#include <jansson.h>

#include "portfolio/ranking/ranking.h"
#include "portfolio/termination/product.h"

typedef struct {
    Graph *graph;
    /* The graph's links but the spurious ones, which a run takes only finitely often, with the
     * facts in their guards. */
    FairSystem system;
    Inquiry inquiry;  /* about `system` */
    GPtrArray *facts; /* as in support.h; NULL until argument_support */
    bool has_equalities;
    GArray *uses; /* RuleUse: of the last argument_prove */
} Argument;

/* NULL, with `reason` set, if the graph cannot be built. The program outlives the result. */
Argument *argument_new(const Program *program, TrackingLevel level, const char **reason);
void argument_free(Argument *argument);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Argument, argument_free)

/* Finds invariants, unless it has them or the graph is too large. */
void argument_support(Argument *argument);

/* Then the same for linear equalities, and what follows from them. */
void argument_equate(Argument *argument);

/* As ranking_prove. */
bool argument_prove(Argument *argument, const RankingEffort *effort, GPtrArray *suspects);

/* NULL, or something that is not modelled and that the facts do not rule out. */
const char *argument_doubt(Argument *argument);

/* These two are for an argument that is proved. */
json_t *argument_to_json(const Argument *argument);
void argument_print(const Argument *argument, GString *text);

/* The links and the last rules, for people who work on facet. */
void argument_dump(const Argument *argument, GString *text);

/* NULL if `proof`, which may be anything, is one; else why it is not. */
const char *argument_check(Argument *argument, const json_t *proof);
