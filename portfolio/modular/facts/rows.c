#include "portfolio/modular/facts/rows.h"

#include "portfolio/modular/facts/forms.h"

enum { MAX_ROW_LENGTH = 8 };

static unsigned first_atom(AtomSet atoms) { return (unsigned)__builtin_ctz(atoms); }
static AtomSet only(unsigned atom) { return (AtomSet)1 << atom; }

static int64_t coefficient(const Row *row, unsigned atom) {
    return (row->atoms & only(atom)) != 0 ? row->coefficients[atom] : 0;
}

static bool is_parallel(const Row *first, const Row *second) {
    AtomSet rest = first->atoms;
    while (first->atoms == second->atoms && rest != 0 &&
           first->coefficients[first_atom(rest)] == second->coefficients[first_atom(rest)]) {
        rest &= rest - 1;
    }
    return rest == 0;
}

static void make_primitive(Row *row) {
    int64_t factor = 0;
    for (AtomSet rest = row->atoms; rest != 0 && factor != 1; rest &= rest - 1) {
        int64_t next = ABS(row->coefficients[first_atom(rest)]);
        factor = next == 1 || factor == 0 ? next : (int64_t)number_gcd(factor, next);
    }
    factor = row->coefficients[first_atom(row->atoms)] < 0 ? -factor : factor;
    for (AtomSet rest = row->atoms; rest != 0 && factor != 1; rest &= rest - 1) {
        row->coefficients[first_atom(rest)] /= factor;
    }
    row->range = linear_solve((Linear){.factor = factor}, row->range);
}

/* Leaves out each side of the row that the bounds of its atoms imply. */
static void trim(Rows *rows, Row *row) {
    Interval known = interval_point(0);
    for (AtomSet rest = row->atoms; rest != 0; rest &= rest - 1) {
        unsigned atom = first_atom(rest);
        known = interval_add(known, interval_scale(row->coefficients[atom], rows->bounds[atom]));
    }
    rows->is_contradictory |= interval_is_empty(interval_meet(known, row->range));
    if (!interval_is_point(row->range)) {
        row->range.low = row->range.low <= known.low ? NUMBER_MIN : row->range.low;
        row->range.high = row->range.high >= known.high ? NUMBER_MAX : row->range.high;
    }
}

static void narrow(Rows *rows, Interval *range, Interval more) {
    *range = interval_meet(*range, more);
    rows->is_contradictory |= interval_is_empty(*range);
}

static void insert(Rows *rows, Row *row) {
    facts_work++;
    if (row->atoms == 0 || rows->is_contradictory) {
        rows->is_contradictory |= !interval_contains(row->range, 0);
        return;
    }
    make_primitive(row);
    if (row->atoms == only(first_atom(row->atoms))) {
        narrow(rows, &rows->bounds[first_atom(row->atoms)], row->range);
        return;
    }
    trim(rows, row);
    if (interval_is_everything(row->range)) {
        return;
    }
    for (uint32_t i = 0; i < rows->count; i++) {
        if (is_parallel(&rows->items[i], row)) {
            narrow(rows, &rows->items[i].range, row->range);
            return;
        }
    }
    if (rows->count < MAX_ROWS) {
        rows->items[rows->count++] = *row;
    }
}

/* MAX_ATOMS if there is no room for it. */
static unsigned number_of(Rows *rows, Term atom) {
    unsigned number = 0;
    while (number < rows->atom_count && rows->atoms[number] != atom) {
        number++;
    }
    if (number == rows->atom_count && number < MAX_ATOMS) {
        rows->atoms[number] = atom;
        rows->bounds[rows->atom_count++] = interval_everything();
    }
    return number;
}

void rows_add(Rows *rows, Term term, Interval range) {
    Linear linear = linear_of(term);
    if (linear.form == NULL) {
        rows->is_contradictory |= !interval_contains(range, linear.constant);
        return;
    }
    if (!form_is_modest(linear.form)) {
        return;
    }
    Row row;
    row.range = linear_solve(linear, range);
    row.atoms = 0;
    for (uint32_t i = 0; i < form_length(linear.form); i++) {
        unsigned atom = number_of(rows, form_atom(linear.form, i));
        if (atom == MAX_ATOMS) {
            return;
        }
        row.atoms |= only(atom);
        row.coefficients[atom] = (int64_t)form_coefficient(linear.form, i);
    }
    insert(rows, &row);
}

Fact quotient_fact(const Facts *facts, Term quotient) {
    Term dividend = quotient->arguments[0];
    Term divisor = quotient->arguments[1];
    Number least = facts_estimate(facts, divisor).low;
    if (term_is_constant(divisor) && least > 0) {
        return (Fact){term_subtract(dividend, term_scale(least, quotient)), NULL, {0, least - 1}};
    }
    if (least > 0 && facts_estimate(facts, dividend).low >= 0) {
        Term rest = term_subtract(dividend, term_scale(MIN(least, 2), quotient));
        return (Fact){rest, NULL, {0, NUMBER_MAX}};
    }
    return (Fact){quotient, NULL, interval_everything()};
}

void rows_describe(Rows *rows, const Facts *facts, Term atom) {
    rows_add(rows, atom, facts_estimate(facts, atom));
    if (atom->kind == TERM_DIV) {
        Fact fact = quotient_fact(facts, atom);
        rows_add(rows, fact.form, fact.range);
    } else if (atom->kind == TERM_MOD && term_is_constant(atom->arguments[1]) &&
               atom->arguments[1]->value > 0) {
        Term quotient = term_div(atom->arguments[0], atom->arguments[1]);
        Term multiple = term_scale(atom->arguments[1]->value, quotient);
        rows_add(rows, term_subtract(atom->arguments[0], term_add(multiple, atom)),
                 interval_point(0));
    }
}

/* Adds the combination of two rows in which `atom` cancels. */
static void combine(Rows *rows, const Row *first, const Row *second, unsigned atom) {
    Number of_first = second->coefficients[atom];
    Number of_second = -first->coefficients[atom];
    Row row;
    row.range = interval_add(interval_scale(of_first, first->range),
                             interval_scale(of_second, second->range));
    row.atoms = 0;
    if (interval_is_everything(row.range)) {
        return;
    }
    for (AtomSet rest = first->atoms | second->atoms; rest != 0; rest &= rest - 1) {
        unsigned each = first_atom(rest);
        Number sum =
            (of_first * coefficient(first, each)) + (of_second * coefficient(second, each));
        if (magnitude(sum) > MAX_COEFFICIENT) {
            return;
        }
        row.coefficients[each] = (int64_t)sum;
        row.atoms |= sum != 0 ? only(each) : 0;
    }
    if (__builtin_popcount(row.atoms) <= MAX_ROW_LENGTH) {
        insert(rows, &row);
    }
}

static void eliminate_atom(Rows *rows, unsigned atom) {
    static Row taken[MAX_ROWS + 1];
    taken[0] = (Row){.range = rows->bounds[atom], .atoms = only(atom)};
    taken[0].coefficients[atom] = 1;
    uint32_t count = 1;
    for (uint32_t i = rows->count; i-- > 0;) {
        if (coefficient(&rows->items[i], atom) != 0) {
            taken[count++] = rows->items[i];
            rows->items[i] = rows->items[--rows->count];
        }
    }
    const Row *equality = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (interval_is_point(taken[i].range) &&
            (equality == NULL || ABS(taken[i].coefficients[atom]) == 1)) {
            equality = &taken[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (equality != NULL && equality != &taken[i]) {
            combine(rows, equality, &taken[i], atom);
        }
        for (uint32_t j = 0; equality == NULL && j < i; j++) {
            combine(rows, &taken[j], &taken[i], atom);
        }
    }
}

/* Solving an equality for an atom of coefficient 1 is exact; and so, over the integers, is the
 * elimination of an atom that has no larger coefficient anywhere. MAX_ATOMS if none is left. */
static unsigned cheapest_atom(const Rows *rows, AtomSet doomed) {
    unsigned costs[MAX_ATOMS] = {0};
    AtomSet used = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        const Row *row = &rows->items[i];
        used |= row->atoms;
        for (AtomSet rest = row->atoms & doomed; rest != 0; rest &= rest - 1) {
            bool is_unit = ABS(row->coefficients[first_atom(rest)]) == 1;
            if (is_unit && interval_is_point(row->range)) {
                return first_atom(rest);
            }
            costs[first_atom(rest)] += is_unit ? 1 : MAX_ROWS;
        }
    }
    unsigned best = MAX_ATOMS;
    for (AtomSet rest = used & doomed; rest != 0; rest &= rest - 1) {
        best = best == MAX_ATOMS || costs[first_atom(rest)] < costs[best] ? first_atom(rest) : best;
    }
    return best;
}

void rows_eliminate(Rows *rows, AtomSet doomed) {
    for (unsigned atom = cheapest_atom(rows, doomed); atom != MAX_ATOMS && !rows->is_contradictory;
         atom = cheapest_atom(rows, doomed)) {
        eliminate_atom(rows, atom);
    }
}

void rows_export(const Rows *rows, AtomSet doomed, GArray *facts) {
    if (rows->is_contradictory) {
        Fact absurdity = {.form = term_false()};
        g_array_append_val(facts, absurdity);
        return;
    }
    for (unsigned atom = 0; atom < rows->atom_count; atom++) {
        Fact fact = {.form = rows->atoms[atom], .range = rows->bounds[atom]};
        g_array_append_vals(facts, &fact, (doomed & only(atom)) == 0);
    }
    for (uint32_t i = 0; i < rows->count; i++) {
        Number coefficients[MAX_ATOMS];
        Term atoms[MAX_ATOMS];
        size_t length = 0;
        for (AtomSet rest = rows->items[i].atoms; rest != 0; rest &= rest - 1) {
            coefficients[length] = rows->items[i].coefficients[first_atom(rest)];
            atoms[length++] = rows->atoms[first_atom(rest)];
        }
        Fact fact = {.form = term_sum(0, length, coefficients, atoms),
                     .range = rows->items[i].range};
        if (!interval_is_point(fact.range)) {
            fact.range.low = is_huge(fact.range.low) ? NUMBER_MIN : fact.range.low;
            fact.range.high = is_huge(fact.range.high) ? NUMBER_MAX : fact.range.high;
        }
        g_array_append_val(facts, fact);
    }
}
