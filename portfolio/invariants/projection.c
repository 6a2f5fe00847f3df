#include "portfolio/invariants/projection.h"

enum {
    MAX_CASE_SPLITS = 12,   /* in one projection */
    MAX_COMBINATIONS = 24,  /* of lower with upper bounds, for one variable */
    FIRST_CELL = 1U << 30U, /* auxiliary variables from here on stand for array cells */
};

typedef struct {
    const Program *program;
    unsigned splits_left;
    uint32_t next_cell;
} Projection;

static void eliminate(Projection *projection, GPtrArray *facts, Term variable);

static void replace_in_all(GPtrArray *facts, Term old, Term replacement) {
    g_autoptr(GPtrArray) before = g_ptr_array_copy(facts, NULL, NULL);
    g_ptr_array_set_size(facts, 0);
    for (guint i = 0; i < before->len; i++) {
        terms_add_conjuncts(facts, formula_replace(terms_at(before, i), old, replacement));
    }
}

/* What `fact` says that `variable` is; or NULL. */
static Term definition_by_equality(Term fact, Term variable) {
    if (fact == variable || (fact->kind == TERM_NOT && fact->arguments[0] == variable)) {
        return term_boolean(fact == variable);
    }
    for (unsigned side = 0; fact->kind == TERM_SAME && side < 2; side++) {
        Term other = fact->arguments[1 - side];
        if (fact->arguments[side] == variable && !term_mentions(other, variable)) {
            return other;
        }
    }
    return fact->kind == TERM_IS_ZERO ? sum_solve(fact->arguments[0], variable) : NULL;
}

/* x == wrap(v + e) gives v == wrap(x - e), if v lies within the range of that wrap. */
static Term definition_by_congruence(const Program *program, Term fact, Term variable) {
    const Variable *declaration = formula_declaration(program, variable);
    if (declaration == NULL || fact->kind != TERM_IS_ZERO) {
        return NULL;
    }
    g_autoptr(GPtrArray) wraps = g_ptr_array_new();
    terms_add_subterms(wraps, fact, TERM_WRAP);
    for (guint i = 0; i < wraps->len; i++) {
        Term wrap = terms_at(wraps, i);
        if (sum_coefficient(fact->arguments[0], wrap) != 0 && wrap->low <= declaration->low &&
            declaration->high <= wrap->high) {
            Term sum = formula_replace(fact->arguments[0], wrap, wrap->arguments[0]);
            Term value = sum_solve(sum, variable);
            if (value != NULL) {
                return term_wrap(value, wrap->width, wrap->is_signed);
            }
        }
    }
    return NULL;
}

static bool substitute_definition(const Program *program, GPtrArray *facts, Term variable) {
    Term value = NULL;
    for (guint i = 0; i < facts->len && value == NULL; i++) {
        value = definition_by_equality(terms_at(facts, i), variable);
    }
    for (guint i = 0; i < facts->len && value == NULL; i++) {
        value = definition_by_congruence(program, terms_at(facts, i), variable);
    }
    if (value != NULL) {
        replace_in_all(facts, variable, value);
    }
    return value != NULL;
}

/* B == store(A, i, e) gives B[i] == e, and A == store(B, i, c) for some cell c. */
static bool undo_store(Projection *projection, GPtrArray *facts, Term array) {
    for (guint i = 0; i < facts->len * 2; i++) {
        Term fact = terms_at(facts, i / 2);
        if (fact->kind != TERM_SAME) {
            continue;
        }
        Term store = fact->arguments[i % 2];
        Term later = fact->arguments[1 - i % 2];
        if (store->kind == TERM_STORE && store->arguments[0] == array &&
            !term_mentions(later, array) && !term_mentions(store->arguments[1], array)) {
            Term index = store->arguments[1];
            Term cell = formula_auxiliary(projection->next_cell++, sort_element(array->sort));
            facts->pdata[i / 2] =
                (gpointer)term_equal(term_select(later, index), store->arguments[2]);
            replace_in_all(facts, array, term_store(later, index, cell));
            eliminate(projection, facts, cell);
            return true;
        }
    }
    return false;
}

/* Treats the reads of an array as unrelated variables. */
static void eliminate_reads(Projection *projection, GPtrArray *facts, Term array) {
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    terms_add_subterms(reads, terms_conjunction(facts), TERM_SELECT);
    for (guint i = 0; i < reads->len; i++) {
        Term read = terms_at(reads, i);
        if (read->arguments[0] == array) {
            Term cell = formula_auxiliary(projection->next_cell++, read->sort);
            replace_in_all(facts, read, cell);
            eliminate(projection, facts, cell);
        }
    }
}

/* A condition to split on, so that `variable` comes out of a choice or a disjunction; or NULL. */
static Term case_to_split(Term fact, Term variable) {
    if (variable->sort == SORT_BOOLEAN) {
        return variable;
    }
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    terms_add_subterms(parts, fact, TERM_CHOICE);
    terms_add_subterms(parts, fact, TERM_OR);
    for (guint i = 0; i < parts->len; i++) {
        if (term_mentions(terms_at(parts, i), variable)) {
            Term condition = terms_at(parts, i)->arguments[0];
            while (condition->kind == TERM_AND || condition->kind == TERM_OR) {
                condition = condition->arguments[0];
            }
            return condition;
        }
    }
    return NULL;
}

static Term project_case(Projection *projection, const GPtrArray *facts, Term condition,
                         Term variable) {
    g_autoptr(GPtrArray) known = g_ptr_array_copy((GPtrArray *)facts, NULL, NULL);
    replace_in_all(known, condition, term_true());
    replace_in_all(known, term_not(condition), term_false());
    terms_add_conjuncts(known, condition);
    eliminate(projection, known, variable);
    return terms_conjunction(known);
}

static bool split_cases(Projection *projection, GPtrArray *facts, Term variable) {
    Term condition = NULL;
    for (guint i = 0; i < facts->len && condition == NULL; i++) {
        condition = case_to_split(terms_at(facts, i), variable);
    }
    if (condition == NULL || projection->splits_left == 0) {
        return false;
    }
    projection->splits_left--;
    Term first = project_case(projection, facts, condition, variable);
    Term second = project_case(projection, facts, term_not(condition), variable);
    g_ptr_array_set_size(facts, 0);
    terms_add_conjuncts(facts, term_or(first, second));
    return true;
}

/* Fourier-Motzkin: each lower bound is at most each upper bound. */
static void combine_bounds(GPtrArray *facts, Term variable) {
    g_autoptr(GPtrArray) sums = g_ptr_array_new(); /* each is at most 0 */
    for (guint i = 0; i < facts->len; i++) {
        Term fact = terms_at(facts, i);
        if (fact->kind == TERM_AT_MOST_ZERO || fact->kind == TERM_IS_ZERO) {
            terms_add(sums, fact->arguments[0]);
        }
        if (fact->kind == TERM_IS_ZERO) {
            terms_add(sums, term_scale(-1, fact->arguments[0]));
        }
    }
    unsigned combinations = 0;
    for (guint i = 0; i < sums->len; i++) {
        Number upper = sum_linear_coefficient(terms_at(sums, i), variable);
        for (guint j = 0; upper > 0 && j < sums->len && combinations < MAX_COMBINATIONS; j++) {
            Number lower = sum_linear_coefficient(terms_at(sums, j), variable);
            if (lower < 0) {
                Term sum = term_sum(0, 2, (Number[]){-lower, upper},
                                    (Term[]){terms_at(sums, i), terms_at(sums, j)});
                terms_add_conjuncts(facts, term_at_most(sum, term_integer(0)));
                combinations++;
            }
        }
    }
}

static void eliminate(Projection *projection, GPtrArray *facts, Term variable) {
    g_autoptr(GPtrArray) affected = g_ptr_array_new();
    for (guint i = 0; i < facts->len;) {
        if (term_mentions(terms_at(facts, i), variable)) {
            terms_append(affected, g_ptr_array_remove_index(facts, i));
        } else {
            i++;
        }
    }
    if (affected->len == 0 || substitute_definition(projection->program, affected, variable)) {
        /* Nothing was lost. */
    } else if (sort_dimensions(variable->sort) > 0) {
        if (!undo_store(projection, affected, variable)) {
            eliminate_reads(projection, affected, variable);
        }
    } else if (!split_cases(projection, affected, variable)) {
        combine_bounds(affected, variable);
    }
    for (guint i = 0; i < affected->len; i++) {
        if (!term_mentions(terms_at(affected, i), variable)) {
            terms_add(facts, terms_at(affected, i));
        }
    }
}

void project_out(const Program *program, GPtrArray *facts, const GPtrArray *variables) {
    Projection projection = {program, MAX_CASE_SPLITS, FIRST_CELL};
    /* Definitions lose nothing, so they go first. */
    for (guint i = 0; i < variables->len; i++) {
        substitute_definition(program, facts, terms_at(variables, i));
    }
    for (guint i = 0; i < variables->len; i++) {
        eliminate(&projection, facts, terms_at(variables, i));
    }
}

Term project_for_all_inputs(const Program *program, Term formula) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    terms_add_transients(inputs, program, formula);
    if (inputs->len == 0) {
        return formula;
    }
    g_autoptr(GPtrArray) violation = g_ptr_array_new();
    terms_add_conjuncts(violation, term_not(formula));
    project_out(program, violation, inputs);
    return term_not(terms_conjunction(violation));
}
