/* Choices and arrays. */
#include <assert.h>

#include "shared/term/node.h"

/* A store looks this far down for one that it overwrites. */
enum { STORE_SEARCH_DEPTH = 8 };

Term term_split_choice(const struct TermNode *shape, unsigned index) {
    assert(shape->arity <= 2);
    Term choice = shape->arguments[index];
    Term branches[2];
    for (unsigned i = 0; i < 2; i++) {
        Term arguments[] = {shape->arguments[0], shape->arguments[shape->arity - 1]};
        arguments[index] = choice->arguments[i + 1];
        branches[i] = term_rebuild(shape, arguments);
    }
    return term_choice(choice->arguments[0], branches[0], branches[1]);
}

/* Of a condition and its negation, choices use the one for which this is false. */
static bool is_negative(Term condition) {
    return condition->kind == TERM_NOT || condition->kind == TERM_OR ||
           (condition->kind == TERM_AT_MOST_ZERO &&
            linear_view(condition->arguments).coefficients[0] < 0);
}

/* What `branch` is, given the value of `condition`. */
static Term branch_given(Term branch, Term condition, bool value) {
    if (branch->kind == TERM_CHOICE && branch->arguments[0] == condition) {
        return branch->arguments[value ? 1 : 2];
    }
    if (branch == condition) {
        return term_boolean(value);
    }
    bool is_negation = branch->sort == SORT_BOOLEAN &&
                       node_of(branch)->rank == node_of(condition)->rank &&
                       branch == term_not(condition);
    return is_negation ? term_boolean(!value) : branch;
}

/* NULL if no rule applies. */
static Term choose_boolean(Term condition, Term then, Term otherwise) {
    if (term_is_constant(then)) {
        return then->value ? term_or(condition, otherwise)
                           : term_and(term_not(condition), otherwise);
    }
    if (term_is_constant(otherwise)) {
        return otherwise->value ? term_implies(condition, then) : term_and(condition, then);
    }
    return NULL;
}

static bool is_store_into(Term term, Term array) {
    return term->kind == TERM_STORE && term->arguments[0] == array;
}

/* A choice between arrays that differ in one cell is a store of a choice. NULL otherwise. */
static Term choose_array(Term condition, Term then, Term otherwise) {
    Term store = is_store_into(otherwise, then) ? otherwise : then;
    if (store->kind != TERM_STORE) {
        return NULL;
    }
    Term base = store->arguments[0];
    Term index = store->arguments[1];
    Term other = store == then ? otherwise : then;
    if (other != base && !(is_store_into(other, base) && other->arguments[1] == index)) {
        return NULL;
    }
    return term_store(
        base, index,
        term_choice(condition, term_select(then, index), term_select(otherwise, index)));
}

/* c ? (d ? a : b) : b is (c && d) ? a : b, and so on. NULL if `inner` does not repeat `other`. */
static Term join_conditions(Term condition, bool value, Term inner, Term other) {
    if (inner->kind != TERM_CHOICE ||
        (inner->arguments[1] != other && inner->arguments[2] != other)) {
        return NULL;
    }
    bool keeps_then = inner->arguments[2] == other;
    Term both = term_and(value ? condition : term_not(condition),
                         keeps_then ? inner->arguments[0] : term_not(inner->arguments[0]));
    return term_choice(both, inner->arguments[keeps_then ? 1 : 2], other);
}

static Term simplify_choice(Term condition, Term then, Term otherwise) {
    Term simpler = NULL;
    if (then->sort == SORT_BOOLEAN) {
        simpler = choose_boolean(condition, then, otherwise);
    } else if (then->sort != SORT_INTEGER) {
        simpler = choose_array(condition, then, otherwise);
    }
    simpler = simpler != NULL ? simpler : join_conditions(condition, true, then, otherwise);
    return simpler != NULL ? simpler : join_conditions(condition, false, otherwise, then);
}

Term term_choice(Term condition, Term then, Term otherwise) {
    assert(condition->sort == SORT_BOOLEAN && then->sort == otherwise->sort);
    if (term_is_constant(condition)) {
        return condition->value ? then : otherwise;
    }
    bool is_swapped = is_negative(condition);
    Term test = is_swapped ? term_not(condition) : condition;
    Term first = branch_given(is_swapped ? otherwise : then, test, true);
    Term second = branch_given(is_swapped ? then : otherwise, test, false);
    if (first == second) {
        return first;
    }
    Term simpler = simplify_choice(test, first, second);
    return simpler != NULL
               ? simpler
               : term_intern_operation(TERM_CHOICE, then->sort, 3, (Term[]){test, first, second});
}

static bool are_plainly_different(Term left, Term right) {
    if (left->high < right->low || right->high < left->low) {
        return true;
    }
    Linear first = linear_view(&left);
    Linear second = linear_view(&right);
    return first.constant != second.constant && linear_is_parallel(&first, &second, 1);
}

Term term_select(Term array, Term index) {
    assert(sort_dimensions(array->sort) > 0 && index->sort == SORT_INTEGER);
    while (array->kind == TERM_STORE && are_plainly_different(array->arguments[1], index)) {
        array = array->arguments[0];
    }
    if (array->kind == TERM_STORE && array->arguments[1] == index) {
        return array->arguments[2];
    }
    if (array->kind == TERM_FILLED) {
        return array->arguments[0];
    }
    struct TermNode shape = {.kind = TERM_SELECT,
                             .sort = sort_element(array->sort),
                             .arity = 2,
                             .arguments = (Term[]){array, index}};
    return term_is_small_choice(array) ? term_split_choice(&shape, 0) : term_intern(&shape);
}

/* `array` without its topmost store at `index`, which a later store hides whatever lies between. */
static Term drop_store(Term array, Term index, unsigned depth) {
    if (array->kind != TERM_STORE || depth == 0) {
        return array;
    }
    if (array->arguments[1] == index) {
        return array->arguments[0];
    }
    Term below = drop_store(array->arguments[0], index, depth - 1);
    return below == array->arguments[0]
               ? array
               : term_store(below, array->arguments[1], array->arguments[2]);
}

Term term_store(Term array, Term index, Term element) {
    assert(array->sort == sort_array_of(element->sort) && index->sort == SORT_INTEGER);
    array = drop_store(array, index, STORE_SEARCH_DEPTH);
    bool is_there_already = (array->kind == TERM_FILLED && array->arguments[0] == element) ||
                            (element->kind == TERM_SELECT && element->arguments[0] == array &&
                             element->arguments[1] == index);
    return is_there_already
               ? array
               : term_intern_operation(TERM_STORE, array->sort, 3, (Term[]){array, index, element});
}

Term term_filled(Term element) {
    assert(element->sort <= UINT8_MAX - 2);
    return term_intern_operation(TERM_FILLED, sort_array_of(element->sort), 1, &element);
}
