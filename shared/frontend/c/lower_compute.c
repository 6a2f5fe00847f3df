/* Arithmetic and comparisons, of numbers and of addresses. */
#include "shared/frontend/c/lowering.h"

/* No object lies in the first page, or in the top 256th of memory, where error codes are kept. */
enum { FIRST_ADDRESS = 4096, RESERVED_TOP_BITS = 8 };

/* `value` where `is_modelled`, and elsewhere a guess, which only those runs read. */
static Value value_or_guess(Lowering *lowering, Term is_modelled, Value value, unsigned width,
                            const Targets *targets) {
    if (term_is_true(is_modelled)) {
        return value;
    }
    Integer any = integer_of_type(NULL, width, false);
    if (value.object == NULL) {
        value.number = integer_read_either(value.number, width);
    }
    Integer hull = {NULL, value.object == NULL ? MIN(value.number.low, 0) : 0, any.high};
    Value result = new_temporary(lowering, hull, width, targets);
    LocationId next = new_location(lowering, LOCATION_PLAIN);
    assign_temporary(lowering, result, value, width);
    add_move(lowering, next, is_modelled, NULL);
    any.term = new_input(lowering, VARIABLE_GUESS, any.low, any.high, 0);
    assign_temporary(lowering, result, (Value){NULL, any}, width);
    add_move(lowering, next, term_not(is_modelled), NULL);
    lowering->here = next;
    return result;
}

Integer number_of(Lowering *lowering, RegisterId id) {
    Value value = value_of(lowering, id);
    return value_or_guess(lowering, term_is(object_of(value), 0), (Value){NULL, value.number},
                          flat_width(lowering->flat, id), NULL)
        .number;
}

Term condition_of(Lowering *lowering, RegisterId id) {
    return integer_is_nonzero(number_of(lowering, id), flat_width(lowering->flat, id));
}

/* Any value that a bit operation on two unbounded numbers might have, going by their signs. */
static Term guess_bits(Lowering *lowering, Term left, Term right) {
    Term zero = term_integer(0);
    Term sum = term_add(left, right);
    Term is_left_negative = term_less(left, zero);
    Term is_right_negative = term_less(right, zero);
    Term least = term_choice(term_less(left, right), left, right);
    Term high = term_choice(term_equal(is_left_negative, is_right_negative), least,
                            term_subtract(sum, least));
    Term low = term_choice(term_and(is_left_negative, is_right_negative),
                           term_add(sum, term_integer(1)), zero);
    Term guess = new_input(lowering, VARIABLE_GUESS, NUMBER_MIN, NUMBER_MAX, 0);
    Term both =
        term_choice(term_and(term_at_most(low, guess), term_at_most(guess, high)), guess, high);
    Operator operation = lowering->op->operation;
    return operation == OPERATOR_AND
               ? both
               : term_subtract(sum, term_scale(operation == OPERATOR_OR ? 1 : 2, both));
}

/* Signed integers have no bounds here, so nothing overflows. Where the result is not known, it is a
 * guess; that is a choice and no branch, so that a result which nobody tests can be pruned. */
static Value compute_unbounded(Lowering *lowering, Integer left, Integer right) {
    const Op *op = lowering->op;
    Computed computed = integer_apply_unbounded(op->operation, op->is_signed,
                                                flat_width(lowering->flat, op->a), left, right);
    advance(lowering, NULL, computed.defined);
    if (term_is_true(computed.fits)) {
        return (Value){NULL, computed.value};
    }
    Value result = new_temporary(lowering, computed.value, flat_width(lowering->flat, op->a), NULL);
    Term guess = guess_bits(lowering, left.term, right.term); /* both have outgrown their type */
    assign(lowering, result.number.term->symbol.variable,
           term_choice(computed.fits, computed.value.term, guess));
    advance(lowering, NULL, NULL);
    return result;
}

static Value compute_numbers(Lowering *lowering, Integer left, Integer right) {
    if (is_asked(lowering, PROPERTIES_LIVENESS)) {
        return compute_unbounded(lowering, left, right);
    }
    const Op *op = lowering->op;
    Computed computed =
        integer_apply(op->operation, op->is_signed, flat_width(lowering->flat, op->a), left, right);
    add_failure(lowering, PROPERTY_NO_OVERFLOW, term_and(computed.defined, term_not(computed.fits)),
                "signed integer overflow");
    advance(lowering, NULL, term_and(computed.defined, computed.fits));
    return (Value){NULL, computed.value};
}

/* An arbitrary but fixed address for each object; a number is its own address. */
static Term place_of(Lowering *lowering, Value address, unsigned width) {
    if (lowering->places == NO_ID) {
        unsigned bits = lowering->flat->pointer_width;
        Storage storage = {.name = "address", .owner = NO_ID, .frame = NO_ID, .dimensions = 1};
        lowering->places =
            new_integer(lowering, storage, FIRST_ADDRESS,
                        number_power_of_two(bits) - number_power_of_two(bits - RESERVED_TOP_BITS));
    }
    Term place = term_select(program_term(lowering->program, lowering->places), address.object);
    Integer any =
        address_offset(term_choice(term_is(address.object, 0), address.number.term, place));
    return lowering->op->is_signed ? integer_read(any, width, true).term : any.term;
}

static bool has_one_object(const Lowering *lowering, RegisterId first, RegisterId second) {
    const Targets *left = targets_of(lowering, first);
    const Targets *right = targets_of(lowering, second);
    return left->count > 0 && right->count > 0 && !left->is_laundered && !right->is_laundered &&
           targets_next_site(left, 0) == left->count &&
           targets_next_site(right, 0) == right->count &&
           left->items[0].site == right->items[0].site &&
           !objects_family(&lowering->objects, left->items[0].site)->is_dynamic;
}

static Term address_is_less(Lowering *lowering, Value left, Value right, unsigned width) {
    Term is_same = term_equal(left.object, right.object);
    Term by_offset = term_less(left.number.term, right.number.term);
    if (has_one_object(lowering, lowering->op->a, lowering->op->b) && !lowering->op->is_signed) {
        return term_choice(is_same, by_offset, term_is(left.object, 0));
    }
    Term first = place_of(lowering, left, width);
    Term second = place_of(lowering, right, width);
    Term are_objects = term_not(term_or(term_is(left.object, 0), term_is(right.object, 0)));
    advance(lowering, term_or(is_same, term_not(term_and(are_objects, term_equal(first, second)))),
            NULL);
    return term_choice(term_and(is_same, are_objects), by_offset, term_less(first, second));
}

static Value compare_addresses(Lowering *lowering, Value left, Value right, unsigned width) {
    left = as_address(left, width);
    right = as_address(right, width);
    Term holds = lowering->op->operation == OPERATOR_LESS
                     ? address_is_less(lowering, left, right, width)
                     : term_and(term_equal(left.object, right.object),
                                term_equal(left.number.term, right.number.term));
    return (Value){NULL, integer_from_condition(holds)};
}

/* Plain arithmetic where `object` is 0, and `offset` elsewhere. */
static Value address_or_number(Term object, Term offset, Integer number, unsigned width) {
    Term wrapped = integer_read(number, width, false).term;
    return (Value){object, address_offset(term_choice(term_is(object, 0), wrapped, offset))};
}

static Term signed_distance(Value value, unsigned width) {
    Term distance = integer_read(value.number, width, true).term;
    return term_choice(term_is(object_of(value), 0), distance, value.number.term);
}

static Term tagged_offset(Operator operation, Term offset, Number mask) {
    Number bits = operation == OPERATOR_AND ? ~mask : mask;
    Term common = term_bit_and(offset, term_integer(bits), g_bit_storage((gulong)bits));
    Number weight = operation == OPERATOR_XOR ? 2 : 1;
    return term_add(term_subtract(offset, term_scale(weight, common)),
                    term_integer(operation == OPERATOR_AND ? 0 : bits));
}

/* Offsets do not wrap, whereas the sum of an address and a large number may. */
static void bar_far_move(Lowering *lowering, Value address, Value distance, unsigned width) {
    Number farthest = number_power_of_two(lowering->flat->pointer_width - RESERVED_TOP_BITS);
    Term conditions[] = {
        term_not(term_is(object_of(address), 0)), term_is(object_of(distance), 0),
        term_not(term_within(signed_distance(distance, width), -farthest, farthest))};
    add_failure(lowering, 0, term_all(G_N_ELEMENTS(conditions), conditions),
                "the sum of an address and a large number, which may wrap");
}

static Value move_address(Lowering *lowering, Value left, Value right, unsigned width) {
    const Op *op = lowering->op;
    Integer number = integer_apply(op->operation, false, width, left.number, right.number).value;
    if (op->operation != OPERATOR_ADD && op->operation != OPERATOR_SUBTRACT) {
        return (Value){left.object, address_offset(tagged_offset(op->operation, left.number.term,
                                                                 right.number.low))};
    }
    bar_far_move(lowering, left, right, width);
    bar_far_move(lowering, right, left, width);
    Term (*apply)(Term, Term) = op->operation == OPERATOR_ADD ? term_add : term_subtract;
    Term is_left_number = term_is(object_of(left), 0);
    Term object = term_choice(is_left_number, object_of(right), object_of(left));
    Term offset = apply(signed_distance(left, width), signed_distance(right, width));
    return value_or_guess(lowering, term_or(is_left_number, term_is(object_of(right), 0)),
                          address_or_number(object, offset, number, width), width,
                          targets_of(lowering, op->result));
}

static Value subtract_addresses(Lowering *lowering, Value left, Value right, unsigned width) {
    Term is_same = term_equal(object_of(left), object_of(right));
    Term distance = term_subtract(left.number.term, right.number.term);
    Value value = {NULL, integer_read(address_offset(distance), width, true)};
    return value_or_guess(lowering, is_same, value, width, NULL);
}

/* Signed arithmetic can overflow where the value is a number after all. It then wraps, which is
 * wrong for liveness. */
static void check_moved_numbers(Lowering *lowering, Value left, Value right, unsigned width) {
    const Op *op = lowering->op;
    if (!op->is_signed || !is_asked(lowering, PROPERTY_NO_OVERFLOW | PROPERTIES_LIVENESS)) {
        return;
    }
    Term fits = integer_apply(op->operation, true, width, left.number, right.number).fits;
    Term are_numbers = term_and(term_is(object_of(left), 0), term_is(object_of(right), 0));
    Term overflows = term_and(are_numbers, term_not(fits));
    if (is_asked(lowering, PROPERTIES_LIVENESS)) {
        add_failure(lowering, 0, overflows,
                    "a signed integer that outgrows its type, and may also hold a pointer");
    } else {
        add_failure(lowering, PROPERTY_NO_OVERFLOW, overflows, "signed integer overflow");
    }
}

static Value computed_value(Lowering *lowering) {
    const Op *op = lowering->op;
    Value left = value_of(lowering, op->a);
    Value right = value_of(lowering, op->b);
    unsigned width = flat_width(lowering->flat, op->a);
    if (left.object == NULL && right.object == NULL) {
        return compute_numbers(lowering, left.number, right.number);
    }
    switch (points_to_use(lowering->points_to, op)) {
    case ADDRESS_COMPARED: return compare_addresses(lowering, left, right, width);
    case ADDRESS_KEPT: {
        unsigned new_width = flat_width(lowering->flat, op->result);
        Integer number = integer_read(left.number, MIN(width, new_width), op->is_signed);
        return address_or_number(left.object, left.number.term, number, new_width);
    }
    case ADDRESS_MOVED:
        check_moved_numbers(lowering, left, right, width);
        return move_address(lowering, left, right, width);
    case ADDRESS_DISTANCE: return subtract_addresses(lowering, left, right, width);
    case ADDRESS_LOW_BITS: return compute_numbers(lowering, left.number, right.number);
    default: {
        Integer first = number_of(lowering, op->a);
        return compute_numbers(lowering, first,
                               op->a == op->b ? first : number_of(lowering, op->b));
    }
    }
}

void lower_compute(Lowering *lowering) {
    lowering->values[lowering->op->result] = computed_value(lowering);
}

void lower_select(Lowering *lowering) {
    const Op *op = lowering->op;
    unsigned width = flat_width(lowering->flat, op->result);
    Term condition = condition_of(lowering, op->a);
    Value then = value_of(lowering, op->b);
    Value otherwise = value_of(lowering, op->c);
    Term object = NULL;
    if (then.object != NULL || otherwise.object != NULL) {
        then = as_address(then, width);
        otherwise = as_address(otherwise, width);
        object = term_choice(condition, then.object, otherwise.object);
    }
    lowering->values[op->result] =
        (Value){object, integer_choice(condition, then.number, otherwise.number)};
}

void lower_offset(Lowering *lowering) {
    const Op *op = lowering->op;
    unsigned width = lowering->flat->pointer_width;
    Integer index = integer_read(number_of(lowering, op->b), width, true);
    Value base = value_of(lowering, op->a);
    Term moved = term_add(base.number.term, term_scale(op->scale, index.term));
    lowering->values[op->result] = (Value){
        base.object, base.object != NULL ? address_offset(moved)
                                         : integer_read(address_offset(moved), width, false)};
}
