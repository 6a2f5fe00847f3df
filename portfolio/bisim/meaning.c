#include "portfolio/bisim/meaning.h"

typedef struct Fork Fork;
struct Fork {
    Term formula;      /* at a leaf */
    GHashTable *point; /* elsewhere: from variables to values */
    Fork *sides[2];    /* by a formula's truth at that point */
};

struct Meanings {
    GHashTable *representatives;
    GPtrArray *forks; /* the first is the root */
};

static void fork_free(gpointer data) {
    Fork *fork = data;
    g_clear_pointer(&fork->point, g_hash_table_unref);
    g_free(fork);
}

Meanings *meanings_new(void) {
    Meanings *meanings = g_new(Meanings, 1);
    *meanings = (Meanings){g_hash_table_new(NULL, NULL), g_ptr_array_new_with_free_func(fork_free)};
    return meanings;
}

void meanings_free(Meanings *meanings) {
    g_hash_table_unref(meanings->representatives);
    g_ptr_array_unref(meanings->forks);
    g_free(meanings);
}

static Fork *add_leaf(Meanings *meanings, Term formula) {
    Fork *leaf = g_new0(Fork, 1);
    leaf->formula = formula;
    g_ptr_array_add(meanings->forks, leaf);
    return leaf;
}

static Term value_at(Term variable, void *point) {
    Term value = g_hash_table_lookup(point, variable);
    Term otherwise = variable->sort == SORT_BOOLEAN ? term_false() : term_integer(0);
    return value != NULL ? value : otherwise;
}

static bool holds_at(Term formula, GHashTable *point) {
    return term_is_true(term_substitute(formula, value_at, point));
}

/* The solver has a model in which the leaf's formula and the new one differ. */
static void split_leaf(Meanings *meanings, Solver *solver, Fork *leaf, Term formula) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(formula, variables);
    term_collect_variables(leaf->formula, variables);
    leaf->point = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < variables->len; i++) {
        g_hash_table_insert(leaf->point, variables->pdata[i],
                            (gpointer)solver_value(solver, variables->pdata[i]));
    }
    bool side = holds_at(formula, leaf->point);
    leaf->sides[side] = add_leaf(meanings, formula);
    leaf->sides[!side] = add_leaf(meanings, leaf->formula);
}

static Term find_representative(Meanings *meanings, Solver *solver, Term formula) {
    if (meanings->forks->len == 0) {
        return add_leaf(meanings, formula)->formula;
    }
    Fork *fork = meanings->forks->pdata[0];
    while (fork->point != NULL) {
        fork = fork->sides[holds_at(formula, fork->point)];
    }
    Term differ = term_not(term_equal(formula, fork->formula));
    SolverAnswer answer = solver_check(solver, 1, &differ);
    if (answer == SOLVER_SAT) {
        split_leaf(meanings, solver, fork, formula);
    }
    return answer == SOLVER_UNSAT ? fork->formula : formula;
}

Term meanings_representative(Meanings *meanings, Solver *solver, Term formula) {
    Term known = g_hash_table_lookup(meanings->representatives, formula);
    if (known == NULL) {
        known = find_representative(meanings, solver, formula);
        g_hash_table_insert(meanings->representatives, (gpointer)formula, (gpointer)known);
    }
    return known;
}
