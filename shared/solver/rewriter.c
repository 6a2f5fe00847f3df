#include "shared/solver/rewriter.h"

#include "shared/solver/definitions.h"
#include "shared/solver/products.h"

enum { MAX_FIXED_FACTORS = 3 };

struct Rewriter {
    Solver *inner;
    GArray *definitions; /* of the last question */
    bool with_bits;      /* see products_linearise */
};

Rewriter *rewriter_new(Solver *inner) {
    Rewriter *rewriter = g_new(Rewriter, 1);
    *rewriter = (Rewriter){inner, g_array_new(false, false, sizeof(Definition)), false};
    solver_push(inner);
    return rewriter;
}

void rewriter_free(Rewriter *rewriter) {
    if (rewriter != NULL) {
        solver_free(rewriter->inner);
        g_array_unref(rewriter->definitions);
        g_free(rewriter);
    }
}

static void note_kind(Term term, void *kinds) { *(unsigned *)kinds |= 1U << term->kind; }

/* A bit for each kind of term in the premises. */
static unsigned kinds_in(const GArray *premises) {
    unsigned kinds = 0;
    for (guint i = 0; i < premises->len; i++) {
        term_walk(g_array_index(premises, Premise, i).formula, NULL, note_kind, &kinds);
    }
    return kinds;
}

static GArray *premises_of(const QuickQuestion *question) {
    GArray *premises = g_array_new(false, false, sizeof(Premise));
    for (size_t i = 0; i < question->assertion_count; i++) {
        g_array_append_vals(premises, &(Premise){.formula = question->assertions[i]}, 1);
    }
    for (size_t i = 0; i < question->assumption_count; i++) {
        Premise premise = {.formula = question->assumptions[i]};
        reasons_add(&premise.reasons, reason_of_assumption(i));
        g_array_append_val(premises, premise);
    }
    return premises;
}

static void read_core(Solver *inner, const GArray *premises, Reasons *core) {
    g_autofree bool *in_core = g_new(bool, premises->len + 1);
    solver_core(inner, in_core);
    *core = (Reasons){0};
    for (guint i = 0; i < premises->len; i++) {
        if (in_core[i]) {
            reasons_unite(core, &g_array_index(premises, Premise, i).reasons);
        }
    }
}

static GPtrArray *formulas_of(const GArray *premises) {
    GPtrArray *formulas = g_ptr_array_new();
    for (guint i = 0; i < premises->len; i++) {
        g_ptr_array_add(formulas, (gpointer)g_array_index(premises, Premise, i).formula);
    }
    return formulas;
}

/* Sets `is_weakened` if products had to be made linear. */
static SolverAnswer ask(Rewriter *rewriter, GArray *premises, bool *is_weakened) {
    definitions_eliminate(premises, rewriter->definitions);
    g_autoptr(GPtrArray) formulas = formulas_of(premises);
    *is_weakened = products_linearise(formulas, rewriter->with_bits);
    solver_pop(rewriter->inner);
    solver_push(rewriter->inner);
    for (guint i = premises->len; i < formulas->len; i++) {
        solver_assert(rewriter->inner, formulas->pdata[i]);
    }
    return solver_check(rewriter->inner, premises->len, (const Term *)formulas->pdata);
}

/* After a model of the weakened premises: fixes factors until the real ones are linear. */
static bool find_real_model(Rewriter *rewriter, GArray *premises) {
    bool is_weakened = true;
    for (unsigned i = 0; i < MAX_FIXED_FACTORS && is_weakened; i++) {
        g_autoptr(GPtrArray) formulas = formulas_of(premises);
        Term factor = products_common_factor(formulas);
        Term value = factor == NULL ? NULL : solver_value(rewriter->inner, factor);
        if (value == NULL) {
            return false;
        }
        g_array_append_vals(premises, &(Premise){.formula = term_equal(factor, value)}, 1);
        if (ask(rewriter, premises, &is_weakened) != SOLVER_SAT) {
            return false;
        }
    }
    return !is_weakened;
}

static RewriteKind attempt(Rewriter *rewriter, GArray *premises, bool with_bits,
                           SolverAnswer *answer, Reasons *core) {
    g_array_set_size(rewriter->definitions, 0);
    rewriter->with_bits = with_bits;
    bool is_weakened = false;
    *answer = ask(rewriter, premises, &is_weakened);
    if (*answer == SOLVER_UNSAT) {
        read_core(rewriter->inner, premises, core);
    } else if (is_weakened && (*answer == SOLVER_UNKNOWN || !find_real_model(rewriter, premises))) {
        *answer = SOLVER_UNKNOWN;
        return REWRITE_TOO_WEAK;
    }
    return REWRITE_FINAL;
}

RewriteKind rewriter_check(Rewriter *rewriter, const QuickQuestion *question, unsigned effort_ms,
                           SolverAnswer *answer, Reasons *core) {
    enum { HARD = 1U << TERM_PRODUCT | 1U << TERM_DIV | 1U << TERM_MOD | 1U << TERM_WRAP };
    g_autoptr(GArray) premises = premises_of(question);
    unsigned kinds = kinds_in(premises);
    solver_set_effort(rewriter->inner, effort_ms);
    if (kinds & 1U << TERM_BIT_AND) {
        g_autoptr(GArray) copy = g_array_copy(premises);
        if (attempt(rewriter, copy, true, answer, core) == REWRITE_FINAL) {
            return REWRITE_FINAL;
        }
    }
    return kinds & HARD ? attempt(rewriter, premises, false, answer, core) : REWRITE_NEEDLESS;
}

Term rewriter_value(Rewriter *rewriter, Term term) {
    return solver_value(rewriter->inner, definitions_apply(rewriter->definitions, term));
}
