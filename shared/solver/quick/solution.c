#include "shared/solver/quick/solution.h"

typedef struct {
    Term variable;
    Number indices[MAX_QUICK_DIMENSIONS];
    Number value;
} CellValue;

struct Solution {
    unsigned count;
    CellValue cells[MAX_COLUMNS];
};

Solution *solution_new(void) { return g_new(Solution, 1); }
void solution_free(Solution *solution) { g_free(solution); }

void solution_read(Solution *solution, Candidate *candidate) {
    solution->count = 0;
    for (unsigned i = 0; i < candidate->leaf_count; i++) {
        const Leaf *leaf = &candidate->leaves[i];
        if (leaf->cell.variable != NULL) {
            CellValue *cell = &solution->cells[solution->count++];
            cell->variable = leaf->cell.variable;
            cell->value = candidate_value(candidate, leaf->term);
            for (unsigned j = 0; j < leaf->cell.index_count; j++) {
                cell->indices[j] = candidate_value(candidate, leaf->cell.indices[j]);
            }
        }
    }
}

static Term filled_with(Sort sort, Number value) {
    if (sort_dimensions(sort) > 0) {
        return term_filled(filled_with(sort_element(sort), value));
    }
    return sort == SORT_BOOLEAN ? term_boolean(value != 0) : term_integer(value);
}

static Term with_cell(Term whole, const Number *indices, Number value) {
    if (sort_dimensions(whole->sort) == 0) {
        return filled_with(whole->sort, value);
    }
    Term index = term_integer(indices[0]);
    return term_store(whole, index, with_cell(term_select(whole, index), indices + 1, value));
}

static Term variable_value(Term variable, void *context) {
    const Solution *solution = context;
    Term value = filled_with(variable->sort, 0);
    for (const CellValue *cell = solution->cells; cell < solution->cells + solution->count;
         cell++) {
        value = cell->variable == variable ? with_cell(value, cell->indices, cell->value) : value;
    }
    return value;
}

Term solution_value(const Solution *solution, Term term) {
    Term value = term->kind == TERM_VARIABLE
                     ? variable_value(term, (void *)solution)
                     : term_substitute(term, variable_value, (void *)solution);
    return term_is_constant(value) || sort_dimensions(value->sort) > 0 ? value : NULL;
}
