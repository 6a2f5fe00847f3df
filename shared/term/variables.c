/* The lists of variables that have been asked for. A new list is made from those of subterms. */
#include "shared/term/node.h"

static GPtrArray *lists; /* by term: its list, or NULL */

static const Term *known_list(Term term) {
    return term->id < lists->len ? g_ptr_array_index(lists, term->id) : NULL;
}

static void add_variable(GPtrArray *found, Term variable) {
    if (!node_of(variable)->is_listed) {
        node_of(variable)->is_listed = true;
        g_ptr_array_add(found, (void *)variable);
    }
}

static bool lacks_list(Term term, void *found) {
    const Term *known = known_list(term);
    for (const Term *variable = known; known != NULL && *variable != NULL; variable++) {
        add_variable(found, *variable);
    }
    return known == NULL && term->variable_mask != 0;
}

static void add_if_variable(Term term, void *found) {
    if (term->kind == TERM_VARIABLE) {
        add_variable(found, term);
    }
}

static const Term *make_list(Term term) {
    GPtrArray *found = g_ptr_array_new();
    term_walk(term, lacks_list, add_if_variable, found);
    for (guint i = 0; i < found->len; i++) {
        node_of(g_ptr_array_index(found, i))->is_listed = false;
    }
    g_ptr_array_add(found, NULL);
    const Term *list = term_keep(found->pdata, found->len * sizeof(Term));
    g_ptr_array_unref(found);
    return list;
}

const Term *term_variables(Term term) {
    static const Term none[] = {NULL};
    if (term->variable_mask == 0) {
        return none;
    }
    lists = lists != NULL ? lists : g_ptr_array_new();
    if (term->id >= lists->len) {
        g_ptr_array_set_size(lists, (gint)term_count());
    }
    if (known_list(term) == NULL) {
        g_ptr_array_index(lists, term->id) = (void *)make_list(term);
    }
    return known_list(term);
}
