/* Projection: the *doomed* atoms, those that mention a variable, are expressed by others where an
 * equality allows, and eliminated from the linear facts otherwise. */
#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/facts/rows.h"

enum { MAX_MODULUS = 4096 };

/* The one doomed atom of a form, or NULL if it has several. */
static Term only_doomed_atom(Term form, Term variable) {
    Term found = NULL;
    for (uint32_t i = 0; i < form_length(form); i++) {
        if (has_part(form_atom(form, i), variable)) {
            if (found != NULL) {
                return NULL;
            }
            found = form_atom(form, i);
        }
    }
    return found;
}

/* An equality that gives a doomed atom in terms of spared ones: for the variable itself if there is
 * one, and then the shortest. */
static const Fact *choose_equality(const GArray *doomed, Term variable, Term *atom) {
    const Fact *best = NULL;
    unsigned best_cost = G_MAXUINT;
    for (guint i = 0; i < doomed->len; i++) {
        const Fact *fact = &g_array_index(doomed, Fact, i);
        Term candidate = fact_is_formula(fact) || !interval_is_point(fact->range)
                             ? NULL
                             : only_doomed_atom(fact->form, variable);
        if (candidate == NULL || magnitude(form_coefficient_of(fact->form, candidate)) != 1 ||
            (candidate == fact->form && candidate != variable)) {
            continue;
        }
        unsigned cost = form_length(fact->form) + (candidate == variable ? 0 : 100);
        if (cost < best_cost) {
            best = fact;
            best_cost = cost;
            *atom = candidate;
        }
    }
    return best;
}

static void substitute(GArray *doomed, Term atom, Term value) {
    for (guint i = 0; i < doomed->len; i++) {
        Fact *fact = &g_array_index(doomed, Fact, i);
        fact->form = replace_part(fact->form, atom, value);
        if (!fact_is_formula(fact) && !term_is_constant(fact->form)) {
            Linear linear = linear_of(fact->form);
            *fact = (Fact){.form = linear.form, .range = linear_solve(linear, fact->range)};
        }
    }
}

/* Moves the facts that no longer mention the variable to `spared`. */
static void release(GArray *doomed, Term variable, GArray *spared) {
    for (guint i = doomed->len; i-- > 0;) {
        if (!has_part(g_array_index(doomed, Fact, i).form, variable)) {
            g_array_append_val(spared, g_array_index(doomed, Fact, i));
            g_array_remove_index_fast(doomed, i);
        }
    }
}

/* If k * atom + rest is constant, then rest is known modulo k. */
static void keep_congruence(const Fact *fact, Term variable, GArray *spared) {
    Term atom = only_doomed_atom(fact->form, variable);
    Number factor = atom == NULL ? 0 : form_coefficient_of(fact->form, atom);
    if (interval_is_point(fact->range) && magnitude(factor) > 1 &&
        magnitude(factor) <= MAX_MODULUS) {
        Term rest =
            term_sum(-fact->range.low, 2, (Number[]){1, -factor}, (Term[]){fact->form, atom});
        Fact congruence = {.form = term_mod(rest, term_integer(magnitude(factor)))};
        g_array_append_val(spared, congruence);
    }
}

static void eliminate(const Facts *before, const GArray *doomed, Term variable, GArray *spared) {
    Rows rows;
    rows_clear(&rows);
    for (guint i = 0; i < doomed->len; i++) {
        const Fact *fact = &g_array_index(doomed, Fact, i);
        if (fact_is_formula(fact)) {
            continue;
        }
        keep_congruence(fact, variable, spared);
        rows_add(&rows, fact->form, fact->range);
        for (uint32_t j = 0; j < form_length(fact->form); j++) {
            if (has_part(form_atom(fact->form, j), variable)) {
                rows_describe(&rows, before, form_atom(fact->form, j));
            }
        }
    }
    AtomSet atoms = 0;
    for (unsigned i = 0; i < rows.atom_count; i++) {
        atoms |= (AtomSet)has_part(rows.atoms[i], variable) << i;
    }
    rows_eliminate(&rows, atoms);
    rows_export(&rows, atoms, spared);
}

static bool is_plain(const GArray *doomed, Term variable) {
    const Fact *only = doomed->len == 1 ? &g_array_index(doomed, Fact, 0) : NULL;
    return doomed->len == 0 ||
           (only != NULL && (only->form == variable || only->pivot == variable));
}

/* Bounds on single atoms go first, so that the bounds on sums which they imply are not stored. */
static void add_spared(Facts *facts, const GArray *spared) {
    for (unsigned pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < spared->len; i++) {
            const Fact *fact = &g_array_index(spared, Fact, i);
            if ((fact->form->kind == TERM_SUM) == (pass == 1)) {
                facts_add(facts, fact);
            }
        }
    }
}

void facts_forget(Facts *facts, Term variable) {
    g_autoptr(GArray) doomed = facts_extract(facts, variable);
    if (is_plain(doomed, variable)) {
        return;
    }
    g_autoptr(Facts) before = facts_copy(facts);
    for (guint i = 0; i < doomed->len; i++) {
        facts_insert(before, g_array_index(doomed, Fact, i));
    }
    g_autoptr(GArray) spared = g_array_new(FALSE, FALSE, sizeof(Fact));
    Term atom = NULL;
    for (const Fact *equality = choose_equality(doomed, variable, &atom); equality != NULL;
         equality = choose_equality(doomed, variable, &atom)) {
        Term value = form_solve(equality->form, atom, equality->range.low);
        Fact bound = {.form = value, .range = facts_estimate(before, atom)};
        g_array_append_val(spared, bound);
        if (atom->kind == TERM_DIV) {
            Fact tie = quotient_fact(before, atom);
            g_array_append_val(doomed, tie);
        }
        substitute(doomed, atom, value);
        release(doomed, variable, spared);
    }
    eliminate(before, doomed, variable, spared);
    add_spared(facts, spared);
}

bool facts_depend_on(const Facts *facts, Term variable) {
    bool is_nested = false;
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (!has_part(fact->form, variable)) {
            continue;
        }
        bool is_summand =
            !fact_is_formula(fact) && only_doomed_atom(fact->form, variable) == variable;
        if (is_summand && interval_is_point(fact->range) &&
            magnitude(form_coefficient_of(fact->form, variable)) == 1) {
            return false;
        }
        is_nested |= !is_summand || interval_is_point(fact->range);
    }
    return is_nested;
}
