/* Assignments: the old values get names of their own, the new ones are defined by them, and the
 * old ones are forgotten. */
#include "portfolio/modular/facts/facts.h"
#include "portfolio/modular/facts/forms.h"
#include "shared/term/shapes.h"

enum { ALIAS_DEPTH = 1, MAX_CHOICES = 8 };

typedef struct {
    Term place, value;
    Interval range; /* of the value */
} Definition;

static Term rename_to_old(Term variable, void *renamed) {
    return g_ptr_array_find(renamed, variable, NULL) ? term_earlier_copy(variable) : NULL;
}

/* Takes the side of each choice at the top that the facts prove. */
static Term resolve(const Facts *facts, Term value) {
    while (value->kind == TERM_CHOICE) {
        Term condition = value->arguments[0];
        bool is_open = mentions_any_index(condition);
        if (!is_open && facts_refute(facts, condition, ALIAS_DEPTH)) {
            value = value->arguments[2];
        } else if (!is_open && facts_imply(facts, condition, ALIAS_DEPTH)) {
            value = value->arguments[1];
        } else {
            break;
        }
    }
    return value;
}

static Interval range_by_cases(const Facts *facts, Term value, unsigned budget) {
    if (value->kind != TERM_CHOICE || budget < 2) {
        return facts_range_of_normal(facts, value);
    }
    return interval_hull(range_by_cases(facts, value->arguments[1], budget / 2),
                         range_by_cases(facts, value->arguments[2], budget / 2));
}

Interval facts_range_of_change(const Facts *facts, Term old, Term value) {
    if (value == old) {
        return interval_nothing();
    }
    if (value->kind != TERM_CHOICE || value->depth > MAX_CHOICES) {
        return facts_range(facts, value);
    }
    return interval_hull(facts_range_of_change(facts, old, value->arguments[1]),
                         facts_range_of_change(facts, old, value->arguments[2]));
}

static void define_cell(const Facts *facts, Term cell, Term array, GArray *definitions) {
    Term value = resolve(facts, facts_normalise(facts, same_cell_of(array, cell)));
    Definition definition = {cell, value, interval_everything()};
    if (value->kind == TERM_CHOICE) {
        definition = (Definition){cell, NULL, range_by_cases(facts, value, MAX_CHOICES)};
    }
    g_array_append_val(definitions, definition);
}

/* Defines the cells that are written, those that something is known of, and any cell at all. */
static void define_array(const Facts *facts, Term variable, Term value, GArray *definitions) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_ptr_array_add(cells, (gpointer)any_cell(variable));
    collect_written_cells(variable, value, cells);
    for (uint32_t i = 0; i < facts->count; i++) {
        if (has_part(facts->items[i].form, variable)) {
            collect_cells(facts->items[i].form, cells);
        }
    }
    for (guint i = 0; i < cells->len; i++) {
        if (cell_array(cells->pdata[i]) == variable) {
            define_cell(facts, cells->pdata[i], value, definitions);
        }
    }
}

/* The place's own variable is the new one, and its indices are read in the old state. */
static Term place_with_old_indices(Term place, GPtrArray *renamed) {
    if (place->kind != TERM_SELECT) {
        return place;
    }
    return term_select(place_with_old_indices(place->arguments[0], renamed),
                       term_substitute(place->arguments[1], rename_to_old, renamed));
}

static bool is_needed(const GArray *definitions, Term variable) {
    for (guint i = 0; i < definitions->len; i++) {
        const Definition *definition = &g_array_index(definitions, Definition, i);
        if ((definition->value != NULL && has_part(definition->value, variable)) ||
            (definition->place != variable && has_part(definition->place, variable))) {
            return true;
        }
    }
    return false;
}

static void apply(Facts *facts, const Definition *definition, GPtrArray *renamed) {
    Term place = place_with_old_indices(definition->place, renamed);
    if (definition->value == NULL) {
        facts_bound(facts, place, definition->range);
        return;
    }
    Term value = term_substitute(definition->value, rename_to_old, renamed);
    Term difference = term_subtract(place, value);
    if (form_is_modest(difference)) {
        facts_bound(facts, difference, interval_point(0));
    } else {
        facts_bound(facts, place, facts_estimate(facts, value));
    }
}

void facts_assign(Facts *facts, size_t count, const Term *variables, const Term *values) {
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(Definition));
    for (size_t i = 0; i < count; i++) {
        if (values[i] != NULL && sort_dimensions(variables[i]->sort) > 0) {
            define_array(facts, variables[i], values[i], definitions);
        } else if (values[i] != NULL) {
            Definition definition = {variables[i], facts_normalise(facts, values[i]), {0}};
            g_array_append_val(definitions, definition);
        }
    }
    g_autoptr(GPtrArray) renamed = g_ptr_array_new();
    uint64_t mask = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_needed(definitions, variables[i])) {
            g_ptr_array_add(renamed, (gpointer)variables[i]);
            mask |= variables[i]->variable_mask;
        } else {
            facts_forget(facts, variables[i]);
        }
    }
    facts_rename(facts, mask, rename_to_old, renamed);
    for (guint i = 0; i < definitions->len; i++) {
        apply(facts, &g_array_index(definitions, Definition, i), renamed);
    }
    for (guint i = 0; i < renamed->len; i++) {
        facts_forget(facts, term_earlier_copy(renamed->pdata[i]));
    }
}
