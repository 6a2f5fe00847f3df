/* Translation between terms and Z3, for the few modules that need more of Z3 than solver.h offers.
 */
#pragma once

#include <z3.h>

#include "shared/term/term.h"

/* The process's context, which counts references (Z3_mk_context_rc). It has no error handler, so
 * a call that fails returns and leaves its code for Z3_get_error_code. */
Z3_context z3_context(void);

/* The result is cached, and stays alive as long as the process. */
Z3_ast z3_from_term(Term term);
Z3_sort z3_from_sort(Sort sort);

/* NULL if `ast` has something that terms lack, such as a quantifier. Z3's bound variable i becomes
 * bound[i]. */
Term z3_to_term(Z3_ast ast, size_t bound_count, const Term *bound);

/* The variable, or the operation that Z3 lacks, for which z3_from_term returned `ast`; or NULL. */
Term z3_origin(Z3_ast ast);

/* Like z3_to_term, for a value in `model`, which says what the arrays in it hold. */
Term z3_value_to_term(Z3_model model, Z3_ast value);

/* Makes Z3_interrupt end whatever Z3 is doing after that much more processor time; 0 disarms it.
 * For calls that may ignore the resource limit. With a `solver`, only its check is interrupted. */
void z3_interrupt_after(unsigned processor_ms, Z3_solver solver);

/* After a question: adds it to the clock of work.h, by the statistics, which may be NULL. */
void z3_count_work(Z3_stats statistics);
