#include "portfolio/invariants/formula.h"

GPtrArray *term_lists_new(size_t count) {
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(lists, g_ptr_array_new());
    }
    return lists;
}

bool terms_have(const GPtrArray *terms, Term term) {
    for (guint i = 0; i < terms->len; i++) {
        if (terms_at(terms, i) == term) {
            return true;
        }
    }
    return false;
}

void terms_add(GPtrArray *terms, Term term) {
    if (!terms_have(terms, term)) {
        terms_append(terms, term);
    }
}

void terms_add_all(GPtrArray *terms, const GPtrArray *others) {
    for (guint i = 0; i < others->len; i++) {
        terms_add(terms, terms_at(others, i));
    }
}

void terms_add_conjuncts(GPtrArray *terms, Term formula) {
    if (formula->kind == TERM_AND) {
        for (uint32_t i = 0; i < formula->arity; i++) {
            terms_add(terms, formula->arguments[i]);
        }
    } else if (!term_is_true(formula)) {
        terms_add(terms, formula);
    }
}

typedef struct {
    GPtrArray *terms;
    TermKind kind;
} Collection;

static void collect(Term term, void *context) {
    Collection *collection = context;
    if (term->kind == collection->kind) {
        terms_add(collection->terms, term);
    }
}

void terms_add_subterms(GPtrArray *terms, Term term, TermKind kind) {
    term_walk(term, NULL, collect, &(Collection){terms, kind});
}

Term terms_conjunction(const GPtrArray *terms) {
    return terms->len == 0 ? term_true() : term_all(terms->len, (const Term *)terms->pdata);
}

static Term look_up(Term variable, void *values) { return g_hash_table_lookup(values, variable); }

Term formula_substitute(Term term, GHashTable *values) {
    return term_substitute(term, look_up, values);
}

typedef struct {
    Term old;
    GHashTable *images; /* of the subterms that change */
} Replacement;

static bool may_hold_old(Term term, void *context) {
    return term->depth > ((const Replacement *)context)->old->depth;
}

static void rebuild(Term term, void *context) {
    GHashTable *images = ((Replacement *)context)->images;
    g_autofree Term *arguments = g_new(Term, term->arity);
    bool has_changed = false;
    for (uint32_t i = 0; i < term->arity; i++) {
        Term image = g_hash_table_lookup(images, term->arguments[i]);
        arguments[i] = image != NULL ? image : term->arguments[i];
        has_changed |= image != NULL;
    }
    if (has_changed) {
        g_hash_table_insert(images, (gpointer)term, (gpointer)term_rebuild(term, arguments));
    }
}

Term formula_replace(Term term, Term old, Term replacement) {
    g_autoptr(GHashTable) images = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(images, (gpointer)old, (gpointer)replacement);
    term_walk(term, may_hold_old, rebuild, &(Replacement){old, images});
    Term image = g_hash_table_lookup(images, term);
    return image != NULL ? image : term;
}

Term formula_root(Term term) {
    while (term->kind == TERM_SELECT || term->kind == TERM_STORE || term->kind == TERM_CHOICE) {
        term = term->arguments[term->kind == TERM_CHOICE ? 2 : 0];
    }
    return term;
}

Term formula_auxiliary(uint32_t number, Sort sort) {
    return term_variable((Symbol){.variable = NO_ID, .version = number}, sort);
}

void terms_add_transients(GPtrArray *terms, const Program *program, Term term) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(term, variables);
    for (guint i = 0; i < variables->len; i++) {
        if (formula_is_transient(program, terms_at(variables, i))) {
            terms_add(terms, terms_at(variables, i));
        }
    }
}
