#include "shared/program/ranges.h"

Term program_range_of(const Program *program, Term read) {
    if (read->sort != SORT_INTEGER || (read->kind != TERM_VARIABLE && read->kind != TERM_SELECT)) {
        return term_true();
    }
    Term indices[UINT8_MAX / 2];
    unsigned index_count = 0;
    while (read->kind == TERM_SELECT || read->kind == TERM_STORE || read->kind == TERM_CHOICE) {
        if (read->kind == TERM_SELECT) {
            indices[index_count++] = read->arguments[1];
        }
        read = read->arguments[read->kind == TERM_CHOICE ? 2 : 0];
    }
    if (read->kind != TERM_VARIABLE || read->symbol.variable >= program->variables->len) {
        return term_true();
    }
    const Variable *declaration = program_variable(program, read->symbol.variable);
    while (index_count > 0) {
        read = term_select(read, indices[--index_count]);
    }
    return term_within(read, declaration->low, declaration->high);
}

typedef struct {
    const Program *program;
    GPtrArray *facts;
} Collection;

static void add_range(Term term, void *context) {
    Collection *collection = context;
    Term range = program_range_of(collection->program, term);
    if (!term_is_true(range)) {
        g_ptr_array_add(collection->facts, (gpointer)range);
    }
}

Term program_ranges(const Program *program, Term term) {
    g_autoptr(GPtrArray) facts = g_ptr_array_new();
    term_walk(term, NULL, add_range, &(Collection){program, facts});
    return facts->len == 0 ? term_true() : term_all(facts->len, (const Term *)facts->pdata);
}
