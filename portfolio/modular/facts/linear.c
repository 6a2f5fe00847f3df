/* Questions that the linear facts answer, with every atom taken as an unknown of its own. */
#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/facts/rows.h"

enum { MAX_ATOMS = 20 };

typedef struct {
    const Facts *facts;
    Rows rows;
    Term atoms[MAX_ATOMS]; /* whose facts are among the rows */
    uint32_t atom_count;
} System;

/* A solved equality says nothing of the other atoms, unless its pivot has a meaning of its own. */
static bool is_constraint(const Fact *fact) {
    if (fact_is_formula(fact)) {
        return false;
    }
    return fact->pivot == NULL ? fact->form->kind == TERM_SUM || fact->form->kind == TERM_DIV ||
                                     fact->form->kind == TERM_MOD
                               : fact->pivot->kind == TERM_DIV || fact->pivot->kind == TERM_MOD;
}

static bool constrains(const Fact *fact, Term atom) {
    Term form = fact->form;
    if ((form->variable_mask & atom->variable_mask) == 0 || !is_constraint(fact)) {
        return false;
    }
    return form_coefficient_of(form, atom) != 0 ||
           (form->kind != TERM_SUM && form_coefficient_of(form->arguments[0], atom) != 0);
}

static bool has_atom(const System *system, Term atom) {
    for (uint32_t i = 0; i < system->atom_count; i++) {
        if (system->atoms[i] == atom) {
            return true;
        }
    }
    return false;
}

/* Adds the facts that are connected to the rows, nearest first. */
static void gather(System *system) {
    Rows *rows = &system->rows;
    for (uint32_t row = 0; row < rows->count; row++) {
        Term form = rows->items[row].form;
        for (uint32_t i = 0; i < form_length(form); i++) {
            Term atom = form_atom(form, i);
            if (has_atom(system, atom) || system->atom_count == MAX_ATOMS) {
                continue;
            }
            system->atoms[system->atom_count++] = atom;
            rows_describe(rows, system->facts, atom);
            for (uint32_t j = 0; j < system->facts->count; j++) {
                const Fact *fact = &system->facts->items[j];
                if (constrains(fact, atom)) {
                    rows_add(rows, fact->form, fact->range);
                }
            }
        }
    }
}

static void solve(System *system, Term spared) {
    gather(system);
    while (!system->rows.is_contradictory) {
        Term atom = rows_choose(&system->rows, NULL, spared);
        if (atom == NULL) {
            break;
        }
        rows_eliminate(&system->rows, atom);
    }
}

static void start(System *system, const Facts *facts) {
    system->facts = facts;
    system->atom_count = 0;
    rows_clear(&system->rows);
}

static bool is_constrained(const Facts *facts, Term form) {
    for (uint32_t i = 0; i < form_length(form); i++) {
        Term atom = form_atom(form, i);
        for (uint32_t j = 0; j < facts->count; j++) {
            if (constrains(&facts->items[j], atom)) {
                return true;
            }
        }
        if (atom->kind == TERM_DIV || atom->kind == TERM_MOD) {
            return true;
        }
    }
    return false;
}

Interval facts_range_of_normal(const Facts *facts, Term term) {
    Interval range = facts_estimate(facts, term);
    Linear linear = linear_of(term);
    if (linear.form == NULL || !is_constrained(facts, linear.form)) {
        return range;
    }
    /* An unknown that no fact mentions, since no array has that many dimensions. */
    Term value = any_index(G_MAXUINT8);
    System system;
    start(&system, facts);
    rows_add(&system.rows, term_subtract(linear.form, value), interval_point(0));
    solve(&system, value);
    if (system.rows.is_contradictory) {
        return (Interval){1, 0};
    }
    if (system.rows.count == 0) {
        return range;
    }
    g_assert(system.rows.count == 1 && system.rows.items[0].form == value);
    Interval scaled = interval_scale(linear.factor, system.rows.items[0].range);
    return interval_meet(range, interval_add(scaled, interval_point(linear.constant)));
}

Interval facts_range(const Facts *facts, Term term) {
    return facts_range_of_normal(facts, facts_normalise(facts, term));
}

bool facts_are_infeasible(const Facts *facts, uint64_t mask) {
    System system;
    start(&system, facts);
    for (uint32_t i = 0; i < facts->count && !facts->is_contradictory; i++) {
        const Fact *fact = &facts->items[i];
        if ((fact->form->variable_mask & mask) != 0 && is_constraint(fact)) {
            rows_add(&system.rows, fact->form, fact->range);
        }
    }
    solve(&system, NULL);
    return facts->is_contradictory || system.rows.is_contradictory;
}
