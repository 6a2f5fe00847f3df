/* What the other threads promise to one: a relation between the shared state before and after each
 * of their steps, in conjunctive normal form.
 *
 * A clause says that an integer term does not rise, or that a formula does not become false; or
 * else that the step is one of its exceptions. A new clause strengthens the relation, and a new
 * exception weakens it. */
#pragma once

#include <jansson.h>

#include "shared/program/program.h"

typedef struct {
    Term term;          /* over shared variables */
    GArray *exceptions; /* StepId */
} Clause;

/* A list of Clause, which frees them. It starts empty, and so promises nothing. */
typedef GArray Agreement;
Agreement *agreement_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Agreement, g_array_unref)

/* False if it has the clause, or the term is not one for a clause. */
bool agreement_strengthen(Agreement *agreement, const Program *program, Term term);

/* What it demands of the state before a step, and of the step's inputs. */
Term agreement_demand(const Agreement *agreement, const Step *step);

/* The program, with a STEP_FAIL wherever a thread that may run beside one of `routine` is about to
 * break a clause. */
Program *agreement_watch(const Agreement *agreement, const Program *program, RoutineId routine);

/* Makes an exception of what such a probe has caught. */
void agreement_weaken(Agreement *agreement, const Program *program, const Step *probe);

void agreement_print(const Agreement *agreement, const Program *program, GString *text);
json_t *agreement_to_json(const Agreement *agreement);

/* Adds the clauses. NULL, or what is wrong with `json`, which may be anything. */
const char *agreement_from_json(Agreement *agreement, const Program *program, const json_t *json);
