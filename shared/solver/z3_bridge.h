/* Translation between terms and Z3, for the few modules that need more of Z3 than solver.h offers. */
#pragma once

#include <z3.h>

#include "shared/term/term.h"

/* The process's context, which counts references (Z3_mk_context_rc). */
Z3_context z3_context(void);

/* The result is cached, and stays alive as long as the process. */
Z3_ast z3_from_term(Term term);
Z3_sort z3_from_sort(Sort sort);

/* NULL if `ast` has something that terms lack, such as a quantifier. Z3's bound variable i becomes
 * bound[i]. */
Term z3_to_term(Z3_ast ast, size_t bound_count, const Term *bound);
