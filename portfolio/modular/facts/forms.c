#include "portfolio/modular/facts/forms.h"

enum {
    MAX_FORM_LENGTH = 8,
    MAX_FORM_DEPTH = 12,
    MAX_DIMENSIONS = 16,
    MAX_WRITTEN_CELLS = 32,
    MAX_WRITTEN_DEPTH = 12,
};

bool forms_keep_huge_bounds;

/* Beyond the ids of real variables. */
#define FIRST_ANY_INDEX (UINT32_MAX - MAX_DIMENSIONS)

/* The slot for a term in a table that is indexed by id. */
static gpointer *slot_of(GPtrArray **table, Term term) {
    if (*table == NULL) {
        *table = g_ptr_array_new();
    }
    if (term->id >= (*table)->len) {
        g_ptr_array_set_size(*table, (gint)term_count());
    }
    return &(*table)->pdata[term->id];
}

static Term form_of_sum(Term sum) {
    Number factor = 0;
    for (uint32_t i = 0; i < sum->arity; i++) {
        factor = number_gcd(factor, sum->coefficients[i]);
    }
    factor = sum->coefficients[0] < 0 ? -factor : factor;
    g_autofree Number *coefficients = g_new(Number, sum->arity);
    for (uint32_t i = 0; i < sum->arity; i++) {
        coefficients[i] = sum->coefficients[i] / factor;
    }
    return term_sum(0, sum->arity, coefficients, sum->arguments);
}

Linear linear_of(Term term) {
    static GPtrArray *forms;
    if (term_is_constant(term)) {
        return (Linear){.constant = term->value};
    }
    if (term->kind != TERM_SUM) {
        return (Linear){.form = term, .factor = 1};
    }
    Term form = *slot_of(&forms, term);
    if (form == NULL) {
        form = form_of_sum(term);
        *slot_of(&forms, term) = (gpointer)form;
    }
    Number first = form_coefficient(form, 0);
    return (Linear){form, first == 1 ? term->coefficients[0] : term->coefficients[0] / first,
                    term->value};
}

Interval linear_solve(Linear linear, Interval range) {
    if (linear.constant != 0) {
        range = interval_add(range, interval_point(-linear.constant));
    }
    if (linear.factor < 0) {
        range = interval_scale(-1, range);
    }
    Number factor = magnitude(linear.factor);
    if (factor > 1) {
        range.low = range.low == NUMBER_MIN ? NUMBER_MIN : -number_div(-range.low, factor);
        range.high = range.high == NUMBER_MAX ? NUMBER_MAX : number_div(range.high, factor);
    }
    return range;
}

Number form_coefficient_of(Term form, Term atom) {
    for (uint32_t i = 0; i < form_length(form); i++) {
        if (form_atom(form, i) == atom) {
            return form_coefficient(form, i);
        }
    }
    return 0;
}

bool form_is_modest(Term form) {
    for (uint32_t i = 0; i < form_length(form); i++) {
        if (magnitude(form_coefficient(form, i)) > MAX_COEFFICIENT) {
            return false;
        }
    }
    return form_length(form) <= MAX_FORM_LENGTH && form->depth <= MAX_FORM_DEPTH;
}

Term form_solve(Term form, Term atom, Number value) {
    Number sign = form_coefficient_of(form, atom);
    g_assert(magnitude(sign) == 1);
    return term_sum(sign * value, 2, (Number[]){1, -sign}, (Term[]){atom, form});
}

const Term *variables_of(Term term) {
    static GPtrArray *lists;
    gpointer *slot = slot_of(&lists, term);
    if (*slot == NULL) {
        GPtrArray *variables = g_ptr_array_new();
        term_collect_variables(term, variables);
        g_ptr_array_add(variables, NULL);
        *slot = (gpointer)g_ptr_array_free(variables, FALSE);
    }
    return (const Term *)*slot;
}

/* A term is younger than its parts, and has their variables. */
static bool may_have_part(Term term, Term part) {
    return term->id >= part->id && (part->variable_mask & ~term->variable_mask) == 0;
}

bool has_part(Term term, Term part) {
    if (term == part || !may_have_part(term, part)) {
        return term == part;
    }
    if (part->kind != TERM_VARIABLE) {
        return replace_part(term, part, term_integer(0)) != term;
    }
    const Term *variable = variables_of(term);
    while (*variable != NULL && *variable != part) {
        variable++;
    }
    return *variable != NULL;
}

static Memo replacements = {.size = sizeof(Term)};

static Term replace_within(Term term, Term part, Term replacement, uint32_t walk) {
    if (term == part || term->arity == 0 || !may_have_part(term, part)) {
        return term == part ? replacement : term;
    }
    const Term *known = (const Term *)memo_find(&replacements, walk, term);
    if (known != NULL) {
        return *known;
    }
    Term *arguments = g_newa(Term, term->arity);
    bool changed = false;
    for (uint32_t i = 0; i < term->arity; i++) {
        arguments[i] = replace_within(term->arguments[i], part, replacement, walk);
        changed |= arguments[i] != term->arguments[i];
    }
    Term result = changed ? term_rebuild(term, arguments) : term;
    memo_keep(&replacements, walk, term, (const void *)&result);
    return result;
}

Term replace_part(Term term, Term part, Term replacement) {
    return replace_within(term, part, replacement, memo_start(&replacements));
}

static Memo visits;

/* Appends the subterms of this kind, outer ones first, until there are `limit` in the list. */
static void collect_parts(Term term, TermKind kind, GPtrArray *parts, guint limit, uint32_t walk) {
    if (term->arity == 0 || parts->len >= limit || memo_find(&visits, walk, term) != NULL) {
        return;
    }
    memo_keep(&visits, walk, term, "");
    if (term->kind == kind && sort_dimensions(term->sort) == 0 &&
        !g_ptr_array_find(parts, term, NULL)) {
        g_ptr_array_add(parts, (gpointer)term);
    }
    for (uint32_t i = 0; i < term->arity; i++) {
        collect_parts(term->arguments[i], kind, parts, limit, walk);
    }
}

Term find_part(Term term, TermKind kind) {
    static GPtrArray *parts;
    parts = parts == NULL ? g_ptr_array_new() : parts;
    g_ptr_array_set_size(parts, 0);
    collect_parts(term, kind, parts, 1, memo_start(&visits));
    return parts->len > 0 ? parts->pdata[0] : NULL;
}

void collect_cells(Term term, GPtrArray *cells) {
    collect_parts(term, TERM_SELECT, cells, G_MAXUINT, memo_start(&visits));
}

Term any_index(unsigned dimension) {
    return term_variable((Symbol){.variable = FIRST_ANY_INDEX + dimension % MAX_DIMENSIONS,
                                  .version = dimension / MAX_DIMENSIONS},
                         SORT_INTEGER);
}

bool is_index(Term term) {
    return term->kind == TERM_VARIABLE && term->symbol.variable >= FIRST_ANY_INDEX;
}

bool is_any_index(Term term) { return is_index(term) && term->symbol.owner == THREAD_NONE; }

static Term rename_to_some_index(Term variable, G_GNUC_UNUSED void *context) {
    Symbol symbol = variable->symbol;
    symbol.owner = THREAD_MAIN;
    return is_index(variable) ? term_variable(symbol, SORT_INTEGER) : NULL;
}

Term at_some_index(Term term) {
    return mentions_any_index(term) ? term_substitute(term, rename_to_some_index, NULL) : term;
}

bool mentions_any_index(Term term) {
    const Term *variable = variables_of(term);
    while (*variable != NULL && !is_any_index(*variable)) {
        variable++;
    }
    return *variable != NULL;
}

Term any_cell(Term cell) {
    static GPtrArray *cells;
    Term array = cell_array(cell);
    if (*slot_of(&cells, array) == NULL) {
        Term result = array;
        for (unsigned i = 0; i < sort_dimensions(array->sort); i++) {
            result = term_select(result, any_index(i));
        }
        *slot_of(&cells, array) = (gpointer)result;
    }
    return *slot_of(&cells, array);
}

Term same_cell_of(Term array, Term cell) {
    return cell->kind != TERM_SELECT
               ? array
               : term_select(same_cell_of(array, cell->arguments[0]), cell->arguments[1]);
}

Term cells_coincide(Term first, Term second) {
    if (first->kind != TERM_SELECT) {
        return term_true();
    }
    return term_and(term_equal(first->arguments[1], second->arguments[1]),
                    cells_coincide(first->arguments[0], second->arguments[0]));
}

Term cell_object(Term cell) {
    while (cell->arguments[0]->kind == TERM_SELECT) {
        cell = cell->arguments[0];
    }
    return cell->arguments[1];
}

bool is_version_of(Term array, Term variable) {
    if (array->kind == TERM_CHOICE && array->depth <= MAX_WRITTEN_DEPTH) {
        return is_version_of(array->arguments[1], variable) &&
               is_version_of(array->arguments[2], variable);
    }
    return array == variable ||
           (array->kind == TERM_STORE && is_version_of(array->arguments[0], variable));
}

static void collect_written(Term place, Term value, unsigned dimension, GPtrArray *cells) {
    if (value == place || cells->len >= MAX_WRITTEN_CELLS) {
        return;
    }
    if (sort_dimensions(place->sort) == 0) {
        if (!g_ptr_array_find(cells, place, NULL)) {
            g_ptr_array_add(cells, (gpointer)place);
        }
    } else if (value->kind == TERM_STORE) {
        collect_written(term_select(place, value->arguments[1]), value->arguments[2], dimension + 1,
                        cells);
        collect_written(place, value->arguments[0], dimension, cells);
    } else if (value->kind == TERM_CHOICE && value->depth <= MAX_WRITTEN_DEPTH) {
        collect_written(place, value->arguments[1], dimension, cells);
        collect_written(place, value->arguments[2], dimension, cells);
    } else {
        Term index = any_index(dimension);
        collect_written(term_select(place, index), term_select(value, index), dimension + 1, cells);
    }
}

void collect_written_cells(Term variable, Term value, GPtrArray *cells) {
    collect_written(variable, value, 0, cells);
    if (cells->len >= MAX_WRITTEN_CELLS) {
        g_ptr_array_add(cells, (gpointer)any_cell(variable));
    }
}
