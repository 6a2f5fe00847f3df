/* The abstract domain: a conjunction of bounds on linear forms and of other formulas.
 *
 * An *atom* is an integer term that is no sum: a variable, an array cell, a product and so on. A
 * *form* is an atom, or a sum of atoms without constant or common factor. Equalities are kept
 * solved: each has a *pivot*, an atom that occurs in no other fact, so that equal values have the
 * same normal form. Every variable is an integer or an array of integers, and lies in its range.
 *
 * Every operation may lose facts but never invents one, and none calls a solver. */
#pragma once

#include "shared/program/program.h"
#include "shared/term/interval.h"

typedef struct {
    Term form;      /* or a formula, which holds */
    Term pivot;     /* NULL unless this is a solved equality */
    Interval range; /* of the form */
} Fact;

typedef struct {
    const GArray *variables; /* Variable, for the ranges */
    Fact *items;             /* sorted by the id of the form */
    uint32_t count, capacity;
    bool is_contradictory;
} Facts;

Facts *facts_new(const GArray *variables);
Facts *facts_copy(const Facts *facts);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* Elementary operations in this process so far: a clock that is the same on every machine. */
extern uint64_t facts_work;

static inline bool fact_is_formula(const Fact *fact) { return fact->form->sort == SORT_BOOLEAN; }
Term fact_formula(const Fact *fact);

bool facts_are_same(const Facts *first, const Facts *second);

/* The fact on exactly this form or formula, or NULL. */
const Fact *facts_find(const Facts *facts, Term form);

void facts_assume(Facts *facts, Term formula);
void facts_bound(Facts *facts, Term term, Interval range);
void facts_add(Facts *facts, const Fact *fact);
void facts_add_all(Facts *facts, const Facts *others);

/* Adds those of `others` that meet `mask` (see term_variable_bit). */
void facts_add_within(Facts *facts, const Facts *others, uint64_t mask);

/* Adds a fact as it stands. It must not mention the pivot of another, nor they its pivot. */
void facts_insert(Facts *facts, Fact fact);

/* Removes the fact on this form, which is there. */
void facts_remove(Facts *facts, Term form);

/* Removes the facts that mention `part`, a variable or another atom, and returns them. */
GArray *facts_extract(Facts *facts, Term part);

/* Replaces variables by others, of the same range, that do not occur yet. Only facts that meet
 * `mask` (see term_variable_bit) are looked at. */
void facts_rename(Facts *facts, uint64_t mask, TermReplacer rename, void *context);

/* Appends each variable that the facts mention and `variables` does not hold yet. */
void facts_collect_variables(const Facts *facts, GPtrArray *variables);

/* ---- normal_form.c ---- */

/* A term of the same value wherever the facts hold, without pivots and with fewer cases. */
Term facts_normalise(const Facts *facts, Term term);

/* Bounds on an integer term in normal form, from the bounds on its subterms alone. */
Interval facts_estimate(const Facts *facts, Term term);

/* Whether the facts now decide a wrap or a choice that is an atom of this form. */
bool facts_resolve_atom(const Facts *facts, Term form);

/* ---- linear.c ---- */

/* Bounds on any integer term, by linear reasoning; empty if that finds a contradiction. */
Interval facts_range(const Facts *facts, Term term);
Interval facts_range_of_normal(const Facts *facts, Term term);

/* Whether linear reasoning refutes the facts that are connected to those which meet `mask`. */
bool facts_are_infeasible(const Facts *facts, uint64_t mask);

/* ---- prove.c ---- */

/* Whether the facts that are connected to those which meet `mask` contradict each other. */
bool facts_are_refuted(const Facts *facts, uint64_t mask, unsigned depth);

/* Whether the facts exclude `formula`, or imply it, for every any_index. Case splits are nested at
 * most `depth` deep. */
bool facts_refute(const Facts *facts, Term formula, unsigned depth);
bool facts_imply(const Facts *facts, Term formula, unsigned depth);
bool facts_imply_fact(const Facts *facts, const Fact *fact);
bool facts_imply_all(const Facts *facts, const Facts *others);

/* Where the cell differs from one whose value is known, assumes that their indices differ. */
void facts_separate(Facts *facts, Term cell);

/* ---- forget.c ---- */

/* Removes a variable, and keeps what follows for the others. */
void facts_forget(Facts *facts, Term variable);

/* Whether removing the variable would lose what is known of an array cell or another atom. */
bool facts_depend_on(const Facts *facts, Term variable);

/* ---- assign.c ---- */

/* The facts after simultaneous assignments. A NULL value is an arbitrary one. */
void facts_assign(Facts *facts, size_t count, const Term *variables, const Term *values);

/* Bounds on `value` wherever it may differ from `old`; empty if it is `old`. */
Interval facts_range_of_change(const Facts *facts, Term old, Term value);

/* ---- universal.c ---- */

/* Assumes what a formula that holds for every any_index says of these cells. */
void facts_assume_instances(Facts *facts, Term formula, const GPtrArray *cells);

/* Assumes what the universal facts say of the cells within `term`. */
void facts_instantiate(Facts *facts, Term term);

/* Like facts_assign, but dearer: it also keeps what holds of all cells but those written. */
void facts_assign_with_exceptions(Facts *facts, size_t count, const Term *variables,
                                  const Term *values);
