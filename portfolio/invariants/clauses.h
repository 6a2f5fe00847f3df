/* Constrained Horn clauses: implications between unknown relations. */
#pragma once

#include "portfolio/invariants/prover.h"

/* The relation, without parameters, that must be empty. */
enum { RELATION_BAD = 0 };

typedef struct {
    uint32_t relation;
    GPtrArray *arguments; /* Term: one for each parameter */
} Application;

/* For all values of its variables within their ranges, premises and guard imply the conclusion. */
typedef struct {
    GArray *premises; /* Application */
    Term guard;
    Application conclusion;
} Clause;

typedef struct {
    const Program *program; /* gives the variables their ranges */
    GPtrArray *parameters;  /* for each relation, a list of distinct variables */
    GArray *clauses;        /* Clause */
} HornSystem;

/* A system with RELATION_BAD alone. */
HornSystem *horn_system_new(const Program *program);
void horn_system_free(HornSystem *system);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HornSystem, horn_system_free)

/* An empty list of Application, which owns their arguments. */
GArray *premises_list_new(void);

/* Shares `premises`, and takes over the conclusion's arguments. */
void horn_system_add(HornSystem *system, GArray *premises, Term guard, Application conclusion);

static inline const Clause *horn_clause(const HornSystem *system, size_t index) {
    return &g_array_index(system->clauses, Clause, index);
}

/* What a formula over the relation's parameters says of the application's arguments. */
Term horn_apply(const HornSystem *system, const Application *application, Term formula);

/* The clause's guard and premises, where `meanings` has a formula for each relation. */
Term horn_body(const HornSystem *system, const Clause *clause, const Term *meanings);

/* Whether the term has no variables but these. */
bool term_is_over(Term term, const GPtrArray *parameters);

/* NULL if `meanings`, which may be any terms, solve the system; else why they do not. */
const char *horn_solution_fault(const HornSystem *system, const Term *meanings, Solver *solver);
