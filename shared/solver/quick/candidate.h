/* The candidate for a model, and its link to the simplex.
 *
 * A *leaf* is an integer term that is no sum, or a Boolean variable or cell (as 0 or 1). Once a
 * bound mentions a leaf, it is *active*: the simplex chooses its value, and the search has to see
 * that this agrees with what its operator makes of its arguments. All other terms are computed, and
 * a variable or cell that is not active is 0. */
#pragma once

#include "shared/solver/quick/simplex.h"
#include "shared/term/term.h"

enum { MAX_QUICK_DIMENSIONS = 3, TERM_NOTES = 1 << 14 };

/* A cell of an array variable; or, with no index, a scalar variable. */
typedef struct {
    Term variable;
    unsigned index_count;
    Term indices[MAX_QUICK_DIMENSIONS]; /* the outermost array's first */
} Cell;

typedef struct {
    Term term;
    Unknown unknown;
    bool is_defined; /* the simplex has a row for this wrap, quotient or remainder */
    Cell cell;       /* its variable is NULL for an operator */
} Leaf;

typedef struct {
    Term term;
    uint64_t question; /* the note is void unless this is the present one */
    uint64_t version;  /* of the candidate, when `value` was computed */
    Number value;
    Unknown unknown;   /* of an active leaf */
    uint16_t goals[2]; /* for the search: where it last demanded false and true of the term */
} TermNote;

/* left - right, without their constants, is `sign` times `unknown`. */
typedef struct {
    Term left, right;
    Unknown unknown;
    int sign;
} Difference;

typedef struct {
    Simplex simplex; /* its `has_failed` and `work` stand for the whole question */
    uint64_t question, version;
    unsigned note_count, leaf_count, difference_count;
    Leaf leaves[MAX_COLUMNS];
    Difference differences[MAX_ROWS];
    TermNote notes[TERM_NOTES];
} Candidate;

/* Starts a new question. */
void candidate_reset(Candidate *candidate);

/* Call this whenever the simplex has changed its values. */
static inline void candidate_touch(Candidate *candidate) { candidate->version++; }

TermNote *candidate_note(Candidate *candidate, Term term);

/* The value of an integer or Boolean term, with active leaves rounded down. */
Number candidate_value(Candidate *candidate, Term term);

/* The value that a leaf should have, given its arguments. For a cell, that of its first alias. */
Number candidate_due_value(Candidate *candidate, Term leaf);

/* The first active leaf that is now the same cell as this one; NULL if there is none. */
const Leaf *candidate_first_alias(Candidate *candidate, const Cell *cell);

/* Demands low <= left - right <= high, as simplex_bound does. `right` may be NULL. */
bool candidate_bound(Candidate *candidate, Term left, Term right, Number low, Number high,
                     const Reasons *reasons, Reasons *conflict);

/* Ties a wrap, or a quotient or remainder by a constant, to its argument. False for other leaves.
 */
bool candidate_define(Candidate *candidate, Leaf *leaf);

/* A choice with the same value as a select from a store or from a choice; or any other term with
 * the same value; or the select itself, if it is a cell. */
Term select_lifted(Term select);
