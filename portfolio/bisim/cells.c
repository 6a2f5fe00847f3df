#include "portfolio/bisim/cells.h"

#include "portfolio/invariants/formula.h"
#include "shared/simplify/valuation.h"

enum { MAX_INDEX = 256 };

typedef struct {
    Valuation *valuation;
    bool is_read[MAX_INDEX]; /* in some array */
    GHashTable *rewritten;
} Splitter;

static Interval declared_range(VariableId id, const void *context) {
    const Program *program = context;
    if (id >= program->variables->len) {
        return interval_everything();
    }
    const Variable *variable = program_variable(program, id);
    return sort_leaf(variable->sort) == SORT_BOOLEAN ? (Interval){0, 1}
                                                     : (Interval){variable->low, variable->high};
}

static Term rewritten(const Splitter *splitter, Term term) {
    return g_hash_table_lookup(splitter->rewritten, term);
}

/* A cell's variable is the array's, with the index written into the name of its owner. */
static Term cell_of(Term array, uint32_t index) {
    const Term *arguments = array->arguments;
    if (array->kind == TERM_VARIABLE) {
        Symbol cell = array->symbol;
        cell.owner = thread_name((ThreadOrigin){MAX(cell.owner, THREAD_MAIN), NO_ID, index});
        return term_variable(cell, sort_element(array->sort));
    }
    if (array->kind == TERM_STORE) {
        return term_choice(term_equal(arguments[1], term_integer(index)), arguments[2],
                           cell_of(arguments[0], index));
    }
    if (array->kind == TERM_CHOICE) {
        return term_choice(arguments[0], cell_of(arguments[1], index),
                           cell_of(arguments[2], index));
    }
    return term_select(array, term_integer(index));
}

static bool is_flat_array(Term term) { return sort_dimensions(term->sort) == 1; }

/* A choice among the cells that the read may mean, or the read itself if they are too many. */
static Term read_of_cells(Splitter *splitter, Term array, Term index, Interval range) {
    Term value = NULL;
    for (Number cell = range.low; range.low >= 0 && range.high < MAX_INDEX && cell <= range.high;
         cell++) {
        Term is_meant = term_equal(index, term_integer(cell));
        if (!term_is_false(is_meant)) {
            Term content = cell_of(array, (uint32_t)cell);
            value = value == NULL ? content : term_choice(is_meant, content, value);
            splitter->is_read[cell] = true;
        }
    }
    return value != NULL ? value : term_select(array, index);
}

static bool is_new(Term term, void *splitter) { return rewritten(splitter, term) == NULL; }

static void rewrite_subterm(Term term, void *context) {
    Splitter *splitter = context;
    g_autofree Term *arguments = g_new(Term, term->arity + 1);
    for (uint32_t i = 0; i < term->arity; i++) {
        arguments[i] = rewritten(splitter, term->arguments[i]);
    }
    Term result = term;
    if (term->kind == TERM_SELECT && is_flat_array(term->arguments[0])) {
        result = read_of_cells(splitter, arguments[0], arguments[1],
                               valuation_range(splitter->valuation, term->arguments[1]));
    } else if (term->arity > 0) {
        result = term_rebuild(term, arguments);
    }
    g_hash_table_insert(splitter->rewritten, (gpointer)term, (gpointer)result);
}

static void rewrite_link(Splitter *splitter, const Link *link) {
    term_walk(link->guard, is_new, rewrite_subterm, splitter);
    for (uint32_t i = 0; i < link->change_count; i++) {
        term_walk(link->changes[i].value, is_new, rewrite_subterm, splitter);
    }
}

static void add_changes(const Splitter *splitter, Change change, GArray *changes) {
    change.value = rewritten(splitter, change.value);
    if (!is_flat_array(change.variable)) {
        g_array_append_val(changes, change);
        return;
    }
    for (uint32_t index = 0; index < MAX_INDEX; index++) {
        if (splitter->is_read[index]) {
            Change cell = {cell_of(change.variable, index), cell_of(change.value, index)};
            g_array_append_vals(changes, &cell, cell.variable != cell.value);
        }
    }
}

GArray *links_with_cells(const Program *program, const GArray *links, GPtrArray *storage) {
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    Splitter splitter = {valuation_new(declared_range, program), .rewritten = results};
    for (guint i = 0; i < links->len; i++) {
        rewrite_link(&splitter, links_at(links, i));
    }
    GArray *split = g_array_copy((GArray *)links);
    for (guint i = 0; i < split->len; i++) {
        Link *link = links_at(split, i);
        GArray *changes = g_array_new(false, false, sizeof(Change));
        for (uint32_t j = 0; j < link->change_count; j++) {
            add_changes(&splitter, link->changes[j], changes);
        }
        link->guard = rewritten(&splitter, link->guard);
        link->change_count = changes->len;
        link->changes = (Change *)g_array_free(changes, false);
        g_ptr_array_add(storage, (gpointer)link->changes);
    }
    valuation_free(splitter.valuation);
    return split;
}
