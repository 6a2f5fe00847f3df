/* How the domain looks at terms. */
#pragma once

#include "portfolio/modular/facts/memo.h"
#include "shared/term/interval.h"
#include "shared/term/shapes.h"

/* factor * form + constant; `form` is NULL for a constant. */
typedef struct {
    Term form;
    Number factor, constant;
} Linear;

Linear linear_of(Term term);

/* The range of the form that puts the whole in `range`. */
Interval linear_solve(Linear linear, Interval range);

static inline uint32_t form_length(Term form) { return form->kind == TERM_SUM ? form->arity : 1; }
static inline Term form_atom(Term form, uint32_t i) {
    return form->kind == TERM_SUM ? form->arguments[i] : form;
}
static inline Number form_coefficient(Term form, uint32_t i) {
    return form->kind == TERM_SUM ? form->coefficients[i] : 1;
}

/* 0 if `atom` is no summand. */
Number form_coefficient_of(Term form, Term atom);

static inline Number magnitude(Number value) { return value < 0 ? -value : value; }

/* A bound on a sum that is this large, and that the program does not state, stems from the range of
 * a type. Such bounds breed, and are of use only against overflows. */
extern bool forms_keep_huge_bounds;
static inline bool is_huge(Number bound) {
    return magnitude(bound / 2) >= (Number)1 << (forms_keep_huge_bounds ? 70 : 27);
}

#define MAX_COEFFICIENT ((Number)1 << 33)

/* Whether the coefficients are small enough to compute with, and the atoms few enough to pay. */
bool form_is_modest(Term form);

/* What `atom`, of coefficient 1 or -1, equals if the form has this value. */
Term form_solve(Term form, Term atom, Number value);

/* The variables of a term, NULL after the last. The list lives as long as the process. */
const Term *variables_of(Term term);

bool has_part(Term term, Term part);
Term replace_part(Term term, Term part, Term replacement);

/* The first subterm of this kind, or NULL. */
Term find_part(Term term, TermKind kind);

/* Appends the integer array cells within `term` that `cells` does not hold yet. */
void collect_cells(Term term, GPtrArray *cells);

/* A variable that nothing constrains or assigns, so that what is known of the cell at this index is
 * known of every cell. There is one for each dimension, from 0. */
Term any_index(unsigned dimension);
bool is_any_index(Term term);
bool mentions_any_index(Term term);

/* The term with an unknown for each any_index, of which what is assumed says nothing of others. */
Term at_some_index(Term term);

/* Whether it is an any_index or such an unknown. */
bool is_index(Term term);

/* The cell of the same variable with any_index for every index. */
Term any_cell(Term cell);

/* The cell of `array`, any term, at the indices of `cell`. */
Term same_cell_of(Term array, Term cell);

/* That two cells of one array have the same indices. */
Term cells_coincide(Term first, Term second);

/* The first index of a cell. */
Term cell_object(Term cell);

/* Whether `array` is the variable after some stores. */
bool is_version_of(Term array, Term variable);

/* Appends the cells of `variable` in which `value`, an array or a scalar, may differ from it, as
 * far as its stores show them. An index that is not known is any_index. */
void collect_written_cells(Term variable, Term value, GPtrArray *cells);
