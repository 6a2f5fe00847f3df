#include "portfolio/invariants/effect.h"

#include "portfolio/invariants/projection.h"
#include "shared/term/shapes.h"

Effect effect_new(void) {
    return (Effect){g_ptr_array_new(), g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
}

void effect_clear(Effect *effect) {
    g_ptr_array_unref(effect->guards);
    g_ptr_array_unref(effect->assigned);
    g_hash_table_unref(effect->values);
}

void effect_assign(Effect *effect, Term variable, Term value) {
    if (g_hash_table_insert(effect->values, (gpointer)variable, (gpointer)value)) {
        terms_append(effect->assigned, variable);
    }
}

/* Whether it bounds a sum of so many variables. */
static bool is_bound_on(Term conjunct, uint32_t count) {
    Term sum = conjunct->kind == TERM_AT_MOST_ZERO ? conjunct->arguments[0] : NULL;
    return sum != NULL && (sum->kind == TERM_VARIABLE
                               ? count == 1
                               : sum->kind == TERM_SUM && sum->depth == 1 && sum->arity == count);
}

void terms_add_guard(GPtrArray *guards, Term guard) {
    for (uint32_t count = 1; guard->kind == TERM_AND && count <= 2; count++) {
        for (uint32_t i = 0; i < guard->arity; i++) {
            if (is_bound_on(guard->arguments[i], count)) {
                terms_add(guards, guard->arguments[i]);
            }
        }
    }
    terms_add_conjuncts(guards, guard);
}

static void keep_only(const Program *program, GPtrArray *facts, const GPtrArray *kept) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < facts->len; i++) {
        term_collect_variables(terms_at(facts, i), others);
    }
    for (guint i = others->len; i-- > 0;) {
        Term variable = terms_at(others, i);
        if (terms_have(kept, variable) && !formula_is_transient(program, variable)) {
            g_ptr_array_remove_index(others, i);
        }
    }
    project_out(program, facts, others);
}

GPtrArray *effect_results(const Program *program, const Effect *effect, const GPtrArray *kept) {
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < effect->assigned->len; i++) {
        Term variable = terms_at(effect->assigned, i);
        g_hash_table_insert(earlier, (gpointer)variable, (gpointer)term_earlier_copy(variable));
    }
    GPtrArray *facts = g_ptr_array_new();
    for (guint i = 0; i < effect->assigned->len; i++) {
        Term variable = terms_at(effect->assigned, i);
        if (terms_have(kept, variable)) {
            Term value = formula_substitute(effect_apply(effect, variable), earlier);
            terms_add_conjuncts(facts, term_equal(variable, value));
        }
    }
    for (guint i = 0; i < effect->guards->len; i++) {
        terms_add_conjuncts(facts, formula_substitute(terms_at(effect->guards, i), earlier));
    }
    keep_only(program, facts, kept);
    return facts;
}
