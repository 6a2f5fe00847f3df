#include "portfolio/modular/facts/rows.h"

#include "portfolio/modular/facts/forms.h"

void rows_add(Rows *rows, Term term, Interval range) {
    facts_work++;
    Linear linear = linear_of(term);
    if (linear.form == NULL) {
        rows->is_contradictory |= !interval_contains(range, linear.constant);
        return;
    }
    range = linear_solve(linear, range);
    if (interval_is_everything(range) || !form_is_modest(linear.form)) {
        return;
    }
    uint32_t place = 0;
    while (place < rows->count && rows->items[place].form != linear.form) {
        place++;
    }
    range = place < rows->count ? interval_meet(range, rows->items[place].range) : range;
    if (interval_is_empty(range)) {
        rows->is_contradictory = true;
    } else if (place < MAX_ROWS) {
        rows->items[place] = (Fact){.form = linear.form, .range = range};
        rows->count = MAX(rows->count, place + 1);
    }
}

void rows_describe(Rows *rows, const Facts *facts, Term atom) {
    rows_add(rows, atom, facts_estimate(facts, atom));
    if ((atom->kind != TERM_DIV && atom->kind != TERM_MOD) ||
        !term_is_constant(atom->arguments[1]) || atom->arguments[1]->value <= 0) {
        return;
    }
    Term dividend = atom->arguments[0];
    Number divisor = atom->arguments[1]->value;
    Term rest =
        term_subtract(dividend, term_scale(divisor, term_div(dividend, atom->arguments[1])));
    if (atom->kind == TERM_DIV) {
        rows_add(rows, rest, (Interval){0, divisor - 1});
    } else {
        rows_add(rows, term_subtract(rest, atom), interval_point(0));
    }
}

/* Adds the combination of two rows in which `atom` cancels. */
static void combine(Rows *rows, const Fact *first, const Fact *second, Term atom) {
    Number of_first = form_coefficient_of(second->form, atom);
    Number of_second = -form_coefficient_of(first->form, atom);
    Interval range = interval_add(interval_scale(of_first, first->range),
                                  interval_scale(of_second, second->range));
    if (!interval_is_everything(range)) {
        rows_add(
            rows,
            term_sum(0, 2, (Number[]){of_first, of_second}, (Term[]){first->form, second->form}),
            range);
    }
}

void rows_eliminate(Rows *rows, Term atom) {
    Fact taken[MAX_ROWS];
    uint32_t taken_count = 0;
    uint32_t kept = 0;
    const Fact *equality = NULL;
    for (uint32_t i = 0; i < rows->count; i++) {
        Number coefficient = magnitude(form_coefficient_of(rows->items[i].form, atom));
        if (coefficient == 0) {
            rows->items[kept++] = rows->items[i];
            continue;
        }
        taken[taken_count] = rows->items[i];
        if (interval_is_point(rows->items[i].range) && (equality == NULL || coefficient == 1)) {
            equality = &taken[taken_count];
        }
        taken_count++;
    }
    rows->count = kept;
    for (uint32_t i = 0; i < taken_count; i++) {
        if (equality != NULL) {
            combine(rows, equality, &taken[i], atom);
        }
        for (uint32_t j = 0; equality == NULL && j < i; j++) {
            combine(rows, &taken[j], &taken[i], atom);
        }
    }
}

/* Solving an equality for an atom of coefficient 1 is exact; and so, over the integers, is the
 * elimination of an atom that has no larger coefficient anywhere. */
static unsigned elimination_cost(const Rows *rows, Term atom) {
    unsigned cost = 1;
    bool is_exact = true;
    for (uint32_t i = 0; i < rows->count; i++) {
        Number coefficient = magnitude(form_coefficient_of(rows->items[i].form, atom));
        if (coefficient == 1 && interval_is_point(rows->items[i].range)) {
            return 0;
        }
        cost += coefficient != 0;
        is_exact &= coefficient <= 1;
    }
    return is_exact ? cost : cost + MAX_ROWS;
}

Term rows_choose(const Rows *rows, Term doomed, Term spared) {
    static Memo seen;
    uint32_t walk = memo_start(&seen);
    Term best = NULL;
    unsigned best_cost = G_MAXUINT;
    for (uint32_t i = 0; i < rows->count && best_cost > 0; i++) {
        for (uint32_t j = 0; j < form_length(rows->items[i].form); j++) {
            Term atom = form_atom(rows->items[i].form, j);
            if (atom == spared || memo_find(&seen, walk, atom) != NULL) {
                continue;
            }
            memo_keep(&seen, walk, atom, "");
            unsigned cost =
                doomed == NULL || has_part(atom, doomed) ? elimination_cost(rows, atom) : G_MAXUINT;
            if (cost < best_cost) {
                best = atom;
                best_cost = cost;
            }
        }
    }
    return best;
}
