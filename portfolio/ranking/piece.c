/* Each model of a guard picks one side of every disjunction and choice, which leaves a polyhedron.
 * The next model is sought outside it. */
#include "portfolio/ranking/piece.h"

#include "portfolio/invariants/formula.h"

enum { MAX_PIECES = 160, MAX_DEPTH = 200 };

typedef struct {
    Solver *solver;
    GPtrArray *rows;
    GPtrArray *decisions; /* Term: what the model was asked, as it holds there */
    GHashTable *images;   /* of the integer terms seen so far */
} Cutter;

static Term linear_image(Cutter *cutter, Term term);

static bool holds(const Cutter *cutter, Term formula) {
    return solver_value(cutter->solver, formula) == term_true();
}

static void add_row(Cutter *cutter, Term row) {
    if (!term_is_constant(row)) {
        terms_add(cutter->rows, row);
    }
}

/* Adds rows that hold in the model and imply `formula`, which holds there. */
static void follow(Cutter *cutter, Term formula) {
    if (formula->kind == TERM_AND || formula->kind == TERM_OR) {
        for (uint32_t i = 0; i < formula->arity; i++) {
            if (formula->kind == TERM_AND) {
                follow(cutter, formula->arguments[i]);
            } else if (holds(cutter, formula->arguments[i])) {
                follow(cutter, formula->arguments[i]);
                return;
            }
        }
    } else if (formula->kind == TERM_NOT && formula->arguments[0]->kind == TERM_IS_ZERO) {
        Term sum = formula->arguments[0]->arguments[0];
        Term is_below = term_less(sum, term_integer(0));
        follow(cutter, holds(cutter, is_below) ? is_below : term_less(term_integer(0), sum));
    } else if (formula->kind == TERM_AT_MOST_ZERO || formula->kind == TERM_IS_ZERO) {
        Term row = linear_image(cutter, formula->arguments[0]);
        terms_add(cutter->decisions, formula);
        add_row(cutter, row);
        if (formula->kind == TERM_IS_ZERO) {
            add_row(cutter, term_scale(-1, row));
        }
    }
}

static bool decide(Cutter *cutter, Term condition) {
    bool value = holds(cutter, condition);
    Term decision = value ? condition : term_not(condition);
    terms_add(cutter->decisions, decision);
    follow(cutter, decision);
    return value;
}

static Term bounded(Cutter *cutter, Term image, Number low, Number high) {
    if (low != NUMBER_MIN) {
        add_row(cutter, term_subtract(term_integer(low), image));
    }
    if (high != NUMBER_MAX) {
        add_row(cutter, term_subtract(image, term_integer(high)));
    }
    return image;
}

static Term unknown(Cutter *cutter, Term term) {
    return bounded(cutter, term, term->low, term->high);
}

static Term image_of_division(Cutter *cutter, Term term) {
    Term divisor = term->arguments[1];
    if (!term_is_constant(divisor) || divisor->value <= 0) {
        return unknown(cutter, term);
    }
    Term quotient = term_div(term->arguments[0], divisor);
    Term remainder = term_subtract(linear_image(cutter, term->arguments[0]),
                                   term_scale(divisor->value, quotient));
    bounded(cutter, remainder, 0, divisor->value - 1);
    return term->kind == TERM_DIV ? quotient : remainder;
}

static Term image_of_wrap(Cutter *cutter, Term term) {
    Term argument = term->arguments[0];
    Number modulus = number_power_of_two(term->width);
    if (decide(cutter, term_within(argument, term->low - modulus, term->high + modulus))) {
        for (Number shift = -modulus; shift <= modulus; shift += modulus) {
            Term shifted = term_add(argument, term_integer(shift));
            if (holds(cutter, term_equal(term, shifted))) {
                decide(cutter, term_within(shifted, term->low, term->high));
                return linear_image(cutter, shifted);
            }
        }
    }
    return unknown(cutter, term);
}

static Term image_of_cell(Cutter *cutter, Term term) {
    Term array = term->arguments[0];
    Term index = term->arguments[1];
    if (array->kind != TERM_STORE) {
        return term;
    }
    return linear_image(cutter, decide(cutter, term_equal(array->arguments[1], index))
                                    ? array->arguments[2]
                                    : term_select(array->arguments[0], index));
}

static Term image_of_sum(Cutter *cutter, Term sum) {
    Term image = term_integer(sum->value);
    for (uint32_t i = 0; i < sum->arity; i++) {
        image = term_add(image,
                         term_scale(sum->coefficients[i], linear_image(cutter, sum->arguments[i])));
    }
    return image;
}

static Term new_image(Cutter *cutter, Term term) {
    switch (term->depth > MAX_DEPTH ? TERM_VARIABLE : term->kind) {
    case TERM_SUM: return image_of_sum(cutter, term);
    case TERM_CHOICE:
        return linear_image(cutter, term->arguments[decide(cutter, term->arguments[0]) ? 1 : 2]);
    case TERM_DIV:
    case TERM_MOD: return image_of_division(cutter, term);
    case TERM_WRAP: return image_of_wrap(cutter, term);
    case TERM_SELECT: return image_of_cell(cutter, term);
    default: return unknown(cutter, term);
    }
}

static Term linear_image(Cutter *cutter, Term term) {
    Term image = g_hash_table_lookup(cutter->images, term);
    if (image == NULL) {
        image = new_image(cutter, term);
        g_hash_table_insert(cutter->images, (gpointer)term, (gpointer)image);
    }
    return image;
}

/* Adds the piece round the solver's model, and returns a formula that describes it. */
static Term cut_piece(Solver *solver, const Link *link, Term guard, const GPtrArray *quantities,
                      GArray *pieces) {
    g_autoptr(GPtrArray) decisions = g_ptr_array_new();
    g_autoptr(GHashTable) images = g_hash_table_new(NULL, NULL);
    Piece piece = {link->from, link->to, g_ptr_array_new(), g_ptr_array_new()};
    Cutter cutter = {solver, piece.rows, decisions, images};
    follow(&cutter, guard);
    for (guint i = 0; i < quantities->len; i++) {
        terms_append(piece.after, linear_image(&cutter, link_apply(link, terms_at(quantities, i))));
    }
    g_array_append_val(pieces, piece);
    return terms_conjunction(decisions);
}

static bool cut_link(Inquiry *inquiry, const Link *link, const GPtrArray *quantities,
                     GArray *pieces) {
    Term guard = term_and(link->guard, inquiry_ranges(inquiry, link->guard));
    for (guint i = 0; i < quantities->len; i++) {
        Term quantity = terms_at(quantities, i);
        guard = term_and(guard, term_and(inquiry_ranges(inquiry, quantity),
                                         inquiry_ranges(inquiry, link_apply(link, quantity))));
    }
    SolverAnswer answer = inquiry_open(inquiry, guard);
    while (answer == SOLVER_SAT && pieces->len < MAX_PIECES) {
        Term covered = cut_piece(inquiry->solver, link, guard, quantities, pieces);
        solver_assert(inquiry->solver, term_not(covered));
        inquiry->question_count++;
        answer = solver_check(inquiry->solver, 0, NULL);
    }
    solver_pop(inquiry->solver);
    return answer == SOLVER_UNSAT;
}

static void clear_piece(gpointer data) {
    Piece *piece = data;
    g_ptr_array_unref(piece->rows);
    g_ptr_array_unref(piece->after);
}

GArray *pieces_of_tail(Inquiry *inquiry, const Tail *tail, const GPtrArray *quantities) {
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    g_array_set_clear_func(pieces, clear_piece);
    for (guint i = 0; i < tail->links->len; i++) {
        if (tail->links->len > MAX_PIECES ||
            !cut_link(inquiry, links_at(tail->links, i), quantities, pieces)) {
            return NULL;
        }
    }
    return g_steal_pointer(&pieces);
}
