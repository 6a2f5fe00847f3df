#include "portfolio/refine/predicates/farkas.h"

/* A guard: `sum` is at most 0, or is 0. */
typedef struct {
    uint32_t position;
    Term sum;
    bool is_equality;
} Constraint;

static Term weight_of(guint constraint) { return formula_auxiliary(constraint, SORT_INTEGER); }

static bool has_transient(const Program *program, Term term) {
    g_autoptr(GPtrArray) transients = g_ptr_array_new();
    terms_add_transients(transients, program, term);
    return transients->len > 0;
}

static void add_summands(GPtrArray *summands, Term sum) {
    for (uint32_t i = 0; sum->kind == TERM_SUM && i < sum->arity; i++) {
        terms_add(summands, sum->arguments[i]);
    }
    if (sum->kind != TERM_SUM && !term_is_constant(sum)) {
        terms_add(summands, sum);
    }
}

/* Demands that the weights cancel each summand (unless `all`, each that has an input), and takes
 * it out of the sums. */
static void cancel_summands(const Program *program, GPtrArray *sums, bool all, GPtrArray *demands) {
    g_autoptr(GPtrArray) summands = g_ptr_array_new();
    for (guint i = 0; i < sums->len; i++) {
        add_summands(summands, terms_at(sums, i));
    }
    for (guint i = 0; i < summands->len; i++) {
        Term summand = terms_at(summands, i);
        if (!all && !has_transient(program, summand)) {
            continue;
        }
        Term total = term_integer(0);
        for (guint j = 0; j < sums->len; j++) {
            Number factor = sum_coefficient(terms_at(sums, j), summand);
            total = term_add(total, term_scale(factor, weight_of(j)));
            sums->pdata[j] =
                (gpointer)term_subtract(terms_at(sums, j), term_scale(factor, summand));
        }
        terms_append(demands, term_equal(total, term_integer(0)));
    }
}

/* What the weights must meet for the constraints, the last first, to add up to 1 <= 0. */
static Term demands_on_weights(const Program *program, const Path *path,
                               const GArray *constraints) {
    g_autoptr(GPtrArray) sums = g_ptr_array_new();
    g_autoptr(GPtrArray) demands = g_ptr_array_new();
    for (uint32_t position = path->transitions->len; position-- > 0;) {
        for (guint i = 0; i < sums->len; i++) {
            sums->pdata[i] =
                (gpointer)transition_apply(path_transition(path, position), terms_at(sums, i));
        }
        while (sums->len < constraints->len &&
               g_array_index(constraints, Constraint, sums->len).position == position) {
            terms_append(sums, g_array_index(constraints, Constraint, sums->len).sum);
        }
        cancel_summands(program, sums, position == 0, demands);
    }
    Term total = term_integer(0);
    for (guint i = 0; i < sums->len; i++) {
        total = term_add(total, term_scale(sum_constant(terms_at(sums, i)), weight_of(i)));
        if (!g_array_index(constraints, Constraint, i).is_equality) {
            terms_append(demands, term_at_most(term_integer(0), weight_of(i)));
        }
    }
    terms_append(demands, term_less(term_integer(0), total));
    return terms_conjunction(demands);
}

/* Reads the weights from the solver's model. */
static void add_partial_sums(Solver *solver, const Path *path, const GArray *constraints,
                             GPtrArray *predicates) {
    Term ahead = term_integer(0);
    guint next = 0;
    for (uint32_t position = path->transitions->len - 1; position > 0; position--) {
        ahead = transition_apply(path_transition(path, position), ahead);
        for (; next < constraints->len &&
               g_array_index(constraints, Constraint, next).position == position;
             next++) {
            Term weight = solver_value(solver, weight_of(next));
            Term sum = g_array_index(constraints, Constraint, next).sum;
            ahead = term_add(ahead, term_scale(weight != NULL ? weight->value : 0, sum));
        }
        if (!term_is_constant(ahead)) {
            terms_add(predicates, term_less(term_integer(0), ahead));
        }
    }
}

static bool interpolate_case(Prover *prover, const Path *path, const GArray *constraints,
                             GPtrArray *predicates) {
    Term demands = demands_on_weights(prover->program, path, constraints);
    bool is_found = prover_open(prover, demands) == SOLVER_SAT;
    if (is_found) {
        add_partial_sums(prover->solver, path, constraints, predicates);
    }
    solver_pop(prover->solver);
    return is_found;
}

/* Lists the linear reasons, the last first. A final disequality `sum` != 0 becomes `sum` < 0, and
 * is returned; else the result is NULL. */
static Term list_constraints(const Path *path, const GPtrArray *reasons, GArray *constraints) {
    Term nonzero = NULL;
    bool is_last = true;
    for (guint i = path->origins->len; i-- > 0;) {
        GuardOrigin origin = g_array_index(path->origins, GuardOrigin, i);
        Term guard = origin.conjunct;
        if (!terms_have(reasons, terms_at(path->effect.guards, i))) {
            continue;
        }
        if (is_last && guard->kind == TERM_NOT && guard->arguments[0]->kind == TERM_IS_ZERO) {
            nonzero = guard->arguments[0]->arguments[0];
            Constraint below = {origin.position, term_add(nonzero, term_integer(1)), false};
            g_array_append_val(constraints, below);
        } else if (guard->kind == TERM_IS_ZERO || guard->kind == TERM_AT_MOST_ZERO) {
            Constraint linear = {origin.position, guard->arguments[0], guard->kind == TERM_IS_ZERO};
            g_array_append_val(constraints, linear);
        }
        is_last = false;
    }
    return nonzero;
}

bool farkas_interpolate(Prover *prover, const Path *path, const GPtrArray *reasons,
                        GPtrArray *predicates) {
    g_autoptr(GArray) constraints = g_array_new(false, false, sizeof(Constraint));
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Term nonzero = list_constraints(path, reasons, constraints);
    if (!interpolate_case(prover, path, constraints, found)) {
        return false;
    }
    if (nonzero != NULL) {
        g_array_index(constraints, Constraint, 0).sum = term_subtract(term_integer(1), nonzero);
        if (!interpolate_case(prover, path, constraints, found)) {
            return false;
        }
    }
    terms_add_all(predicates, found);
    return true;
}
