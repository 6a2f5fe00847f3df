/* A polyhedron implies `goal <= 0` if the goal is at most a sum of its rows with factors that are
 * not negative. That is linear in the factors and in the goal's unknown coefficients.
 *
 * Phases f1 ... fn are nested: f1 falls, each later one grows by less than the one before it, and
 * the last is not negative. So once f1 is negative, f2 falls, and so on. */
#include "portfolio/ranking/linear.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/guess.h"
#include "portfolio/ranking/piece.h"

enum {
    EFFORT_MS = 300,
    MAX_OWN_SLOPES = 12,   /* in a tail with more nodes, their functions differ by constants only */
    COST_IN_QUESTIONS = 4, /* for each piece and phase */
    COST_OF_GIVING_UP = 3000,
};

typedef struct {
    const Tail *tail;
    const GPtrArray *quantities;
    const GArray *pieces;
    uint32_t unknown_count;
    bool is_too_hard; /* the solver has given up, and would on a larger question too */
} Template;

/* A sum whose coefficients are terms over the unknowns. */
typedef struct {
    GPtrArray *atoms, *coefficients;
    Term constant;
} Goal;

static Goal goal_new(Number constant) {
    return (Goal){g_ptr_array_new(), g_ptr_array_new(), term_integer(constant)};
}

static void add_summand(Goal *goal, Term factor, Term atom) {
    guint place = 0;
    if (g_ptr_array_find(goal->atoms, atom, &place)) {
        goal->coefficients->pdata[place] =
            (gpointer)term_add(terms_at(goal->coefficients, place), factor);
    } else {
        terms_append(goal->atoms, atom);
        terms_append(goal->coefficients, factor);
    }
}

static void add_product(Goal *goal, Term factor, Term sum) {
    goal->constant = term_add(goal->constant, term_scale(sum_constant(sum), factor));
    if (sum->kind == TERM_SUM) {
        for (uint32_t i = 0; i < sum->arity; i++) {
            add_summand(goal, term_scale(sum->coefficients[i], factor), sum->arguments[i]);
        }
    } else if (!term_is_constant(sum)) {
        add_summand(goal, factor, sum);
    }
}

/* The index after the last quantity's stands for the constant. */
static Term coefficient(const Template *template, unsigned phase, uint32_t node, guint index) {
    uint32_t node_count = template->tail->node_count;
    guint width = template->quantities->len + 1;
    bool is_own = node_count <= MAX_OWN_SLOPES || index + 1 == width;
    return formula_auxiliary((phase * node_count + (is_own ? node : 0)) * width + index,
                             SORT_INTEGER);
}

static void add_function(const Template *template, Goal *goal, Number sign, unsigned phase,
                         uint32_t node, const GPtrArray *values) {
    for (guint i = 0; i <= values->len; i++) {
        add_product(goal, term_scale(sign, coefficient(template, phase, node, i)),
                    i < values->len ? terms_at(values, i) : term_integer(1));
    }
}

/* The condition under which the piece implies that the goal, which it frees, is at most 0. */
static Term implication(Template *template, const Piece *piece, Goal goal) {
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    for (guint i = 0; i < piece->rows->len; i++) {
        Term factor = formula_auxiliary(template->unknown_count++, SORT_INTEGER);
        terms_append(conditions, term_at_most(term_integer(0), factor));
        add_product(&goal, term_scale(-1, factor), terms_at(piece->rows, i));
    }
    for (guint i = 0; i < goal.atoms->len; i++) {
        terms_append(conditions, term_equal(terms_at(goal.coefficients, i), term_integer(0)));
    }
    terms_append(conditions, term_at_most(goal.constant, term_integer(0)));
    g_ptr_array_unref(goal.atoms);
    g_ptr_array_unref(goal.coefficients);
    return terms_conjunction(conditions);
}

static Term falls(Template *template, const Piece *piece, unsigned phase, bool is_strict) {
    Goal goal = goal_new(is_strict);
    add_function(template, &goal, 1, phase, piece->to, piece->after);
    add_function(template, &goal, -1, phase, piece->from, template->quantities);
    if (is_strict && phase > 0) {
        add_function(template, &goal, -1, phase - 1, piece->from, template->quantities);
    }
    return implication(template, piece, goal);
}

static Term is_bounded(Template *template, const Piece *piece, unsigned phase) {
    Goal goal = goal_new(0);
    add_function(template, &goal, -1, phase, piece->from, template->quantities);
    return implication(template, piece, goal);
}

static GPtrArray *read_function(const Template *template, Solver *solver) {
    g_autoptr(GPtrArray) function = g_ptr_array_new();
    const GPtrArray *quantities = template->quantities;
    for (uint32_t node = 0; node < template->tail->node_count; node++) {
        Term sum = term_integer(0);
        for (guint i = 0; i <= quantities->len; i++) {
            Term value = solver_value(solver, coefficient(template, 0, node, i));
            if (value == NULL) {
                return NULL;
            }
            sum = term_add(sum, i < quantities->len ? term_multiply(value, terms_at(quantities, i))
                                                    : value);
        }
        terms_append(function, sum);
    }
    return g_steal_pointer(&function);
}

/* With `is_apart`, the function may fall on one piece and be bounded on another. */
static GPtrArray *solve(Template *template, unsigned phases, bool is_apart) {
    g_autoptr(Solver) solver = solver_new(EFFORT_MS);
    template->unknown_count = phases *template->tail->node_count *(template->quantities->len + 1);
    Term some_falls = term_false();
    Term some_is_bounded = term_false();
    for (guint i = 0; i < template->pieces->len; i++) {
        const Piece *piece = &g_array_index(template->pieces, Piece, i);
        Term bound = is_bounded(template, piece, phases - 1);
        Term strict = is_apart ? term_true() : bound;
        Term weak = term_true();
        for (unsigned phase = 0; phase < phases; phase++) {
            strict = term_and(strict, falls(template, piece, phase, true));
            weak = term_and(weak, falls(template, piece, phase, false));
        }
        solver_assert(solver, phases == 1 ? weak : term_or(strict, weak));
        some_falls = term_or(some_falls, strict);
        some_is_bounded = term_or(some_is_bounded, bound);
    }
    solver_assert(solver, is_apart ? term_and(some_falls, some_is_bounded) : some_falls);
    SolverAnswer answer = solver_check(solver, 0, NULL);
    template->is_too_hard = answer == SOLVER_UNKNOWN;
    return answer == SOLVER_SAT ? read_function(template, solver) : NULL;
}

GPtrArray *linear_descent(Inquiry *inquiry, const Tail *tail, unsigned max_phases) {
    g_autoptr(GPtrArray) quantities = g_ptr_array_new();
    guess_quantities(tail, quantities);
    g_autoptr(GArray) pieces =
        quantities->len == 0 ? NULL : pieces_of_tail(inquiry, tail, quantities);
    Template template = {tail, quantities, pieces, 0, false};
    GPtrArray *function = NULL;
    for (unsigned phases = 1;
         pieces != NULL && function == NULL && !template.is_too_hard && phases <= max_phases;
         phases++) {
        inquiry->question_count += COST_IN_QUESTIONS * pieces->len * phases;
        function = solve(&template, phases, false);
        if (function == NULL && !template.is_too_hard && phases == 1 && pieces->len > 1) {
            function = solve(&template, phases, true);
        }
    }
    inquiry->question_count += template.is_too_hard ? COST_OF_GIVING_UP : 0;
    return function;
}
