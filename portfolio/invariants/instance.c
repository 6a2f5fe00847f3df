#include "portfolio/invariants/instance.h"

enum { MAX_INSTANCES = 8 }; /* of one fact */

/* The value of `any_index` with which `pattern` reads the same cell as `read`; or NULL. */
static Term match(Term pattern, Term any_index, Term read) {
    Number stride = sum_linear_coefficient(pattern->arguments[1], any_index);
    if (stride == 0 || pattern->sort != read->sort || formula_root(pattern) != formula_root(read)) {
        return NULL;
    }
    Term distance = sum_divide(term_subtract(read->arguments[1], pattern->arguments[1]), stride);
    return distance == NULL ? NULL : term_add(any_index, distance);
}

Term fact_with_instances(Term fact, Term any_index, Term question) {
    if (!is_universal(fact, any_index)) {
        return fact;
    }
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    g_autoptr(GPtrArray) instances = g_ptr_array_new();
    terms_add_subterms(patterns, fact, TERM_SELECT);
    terms_add_subterms(reads, question, TERM_SELECT);
    terms_append(instances, fact);
    for (guint i = 0; i < reads->len; i++) {
        for (guint j = 0; j < patterns->len && instances->len <= MAX_INSTANCES; j++) {
            Term index = match(terms_at(patterns, j), any_index, terms_at(reads, i));
            if (index != NULL) {
                terms_add(instances, formula_replace(fact, any_index, index));
            }
        }
    }
    return terms_conjunction(instances);
}
