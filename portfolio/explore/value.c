#include "portfolio/explore/value.h"

#include "portfolio/explore/array.h"

static bool fits_plain(Number number) { return number >= INT64_MIN && number < VALUE_TERM; }

Value value_from_number(Number number) {
    return fits_plain(number) ? (Value)number : value_box(term_integer(number));
}

static bool is_plain_constant(Term term) {
    return term_is_constant(term) && fits_plain(term->value);
}

/* Stores at known indices become cells; they are peeled off in a loop, as there may be thousands.
 */
static Value array_from_stores(Pool *arrays, Term term) {
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    for (; term->kind == TERM_STORE && is_plain_constant(term->arguments[1]);
         term = term->arguments[0]) {
        g_ptr_array_add(stores, (gpointer)term);
    }
    Value array = value_from_term(arrays, term);
    for (guint i = stores->len; i-- > 0;) {
        Term store = stores->pdata[i];
        array = array_store(arrays, array, (Value)store->arguments[1]->value,
                            value_from_term(arrays, store->arguments[2]));
    }
    return array;
}

Value value_from_term(Pool *arrays, Term term) {
    if (is_plain_constant(term)) {
        return (Value)term->value;
    }
    if (term->kind == TERM_FILLED) {
        return array_filled(arrays, value_from_term(arrays, term->arguments[0]));
    }
    if (term->kind == TERM_STORE && is_plain_constant(term->arguments[1])) {
        return array_from_stores(arrays, term);
    }
    return value_box(term);
}

typedef struct {
    const Pool *arrays;
    Sort element;
    Term term;
} Stores;

static void add_store(Value index, Value element, void *context) {
    Stores *stores = context;
    stores->term = term_store(stores->term, term_integer(index),
                              value_to_term(stores->arrays, element, stores->element));
}

Term value_to_term(const Pool *arrays, Value value, Sort sort) {
    if (value_is_plain(value)) {
        return sort == SORT_BOOLEAN ? term_boolean(value != 0) : term_integer(value);
    }
    if (value_is_term(value)) {
        return value_unbox(value);
    }
    const Array *array = array_at(arrays, value);
    Stores stores = {.arrays = arrays, .element = sort_element(sort)};
    stores.term = array->fill == VALUE_ABSENT
                      ? value_unbox(array->base)
                      : term_filled(value_to_term(arrays, array->fill, stores.element));
    array_for_each(arrays, value, add_store, &stores);
    return stores.term;
}

Value value_not(Value value) {
    return value_is_plain(value) ? !value : value_from_term(NULL, term_not(value_unbox(value)));
}

Value value_and(Value left, Value right) {
    if (value_is_plain(left)) {
        return left ? right : 0;
    }
    if (value_is_plain(right)) {
        return right ? left : 0;
    }
    return value_from_term(NULL, term_and(value_unbox(left), value_unbox(right)));
}

Value value_same(Value left, Value right, Sort sort) {
    if (left == right || (value_is_plain(left) && value_is_plain(right))) {
        return left == right;
    }
    return value_from_term(
        NULL, term_equal(value_to_term(NULL, left, sort), value_to_term(NULL, right, sort)));
}
