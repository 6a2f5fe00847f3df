/* Facts about all cells in a range, without quantifiers in the language of terms.
 *
 * One variable, `any_index`, is never read or written by the program. A fact that mentions it holds
 * for all its values. To prove such a fact, leave the variable free; to use one, also put in the
 * indices of the cells that the question reads. */
#pragma once

#include "portfolio/invariants/formula.h"

/* Whether the term mentions `any_index`, which may be NULL. */
static inline bool is_universal(Term term, Term any_index) {
    return any_index != NULL && term_mentions(term, any_index);
}

/* The conjunction of `fact` and what it says of the cells that `question` reads. */
Term fact_with_instances(Term fact, Term any_index, Term question);
