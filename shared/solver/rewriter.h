/* Answers a question about wraps, products or bits by rewriting it (definitions.h, products.h) for
 * a second solver. Z3 takes tenths of a second over many that are trivial afterwards. */
#pragma once

#include "shared/solver/quick/quick.h"

typedef struct Rewriter Rewriter;

/* Takes over `inner`. */
Rewriter *rewriter_new(Solver *inner);
void rewriter_free(Rewriter *rewriter);

typedef enum {
    REWRITE_NEEDLESS, /* the question has no wrap or product, and is left to the caller */
    REWRITE_FINAL,
    REWRITE_TOO_WEAK, /* the answer is unknown, perhaps because products were made linear */
} RewriteKind;

/* Sets `answer`, and `core` for SOLVER_UNSAT. */
RewriteKind rewriter_check(Rewriter *rewriter, const QuickQuestion *question, unsigned effort_ms,
                           SolverAnswer *answer, Reasons *core);

/* As solver_value. */
Term rewriter_value(Rewriter *rewriter, Term term);
