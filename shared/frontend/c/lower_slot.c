/* Keeping values in variables. */
#include "shared/frontend/c/lowering.h"

/* The range that stands for "no bounds": wider than any type, and far inside a Number. */
enum { OFFSET_BITS = 100 };

Integer address_offset(Term offset) {
    if (offset != NULL && term_is_constant(offset)) {
        return integer_constant(offset->value);
    }
    return (Integer){offset, -number_power_of_two(OFFSET_BITS), number_power_of_two(OFFSET_BITS)};
}

Value as_address(Value value, unsigned width) {
    if (value.object != NULL) {
        return value;
    }
    return (Value){term_integer(0), integer_read(value.number, width, false)};
}

static VariableId new_object_variable(Lowering *lowering, Storage storage) {
    g_autofree char *name = g_strconcat(storage.name, ".object", NULL);
    storage.name = name;
    VariableId id = new_integer(lowering, storage, 0, NUMBER_MAX);
    Term initial = term_integer(0);
    for (unsigned i = 0; i < storage.dimensions; i++) {
        initial = term_filled(initial);
    }
    program_variable(lowering->program, id)->initial = initial;
    return id;
}

void set_reading(Lowering *lowering, Slot *slot, Reading reading) {
    Integer type = slot->object != NO_ID
                       ? address_offset(NULL)
                       : integer_of_type(NULL, slot->width, reading != READING_UNSIGNED);
    slot->reading = reading;
    slot->low = type.low;
    slot->high =
        slot->object == NO_ID && reading == READING_UNKNOWN ? (2 * type.high) + 1 : type.high;
    set_range(lowering, slot->number, slot->low, slot->high);
}

Slot new_slot(Lowering *lowering, Storage storage, unsigned width, Reading reading,
              const Targets *targets) {
    Slot slot = {.number = new_integer(lowering, storage, 0, 0),
                 .object = targets->count > 0 ? new_object_variable(lowering, storage) : NO_ID,
                 .width = width,
                 .targets = targets};
    set_reading(lowering, &slot, width == 1 ? READING_UNSIGNED : reading);
    return slot;
}

static Term element(const Lowering *lowering, VariableId variable, Cell cell) {
    Term term = program_term(lowering->program, variable);
    for (unsigned i = 0; i < cell.index_count; i++) {
        term = term_select(term, cell.indexes[i]);
    }
    return term;
}

Value read_cell(const Lowering *lowering, Cell cell) {
    const Slot *slot = cell.slot;
    return (Value){slot->object == NO_ID ? NULL : element(lowering, slot->object, cell),
                   {element(lowering, slot->number, cell), slot->low, slot->high}};
}

Term stored_number(const Slot *slot, Value value) {
    if (slot->object != NO_ID) {
        return as_address(value, slot->width).number.term;
    }
    return slot->reading == READING_UNKNOWN
               ? integer_read_either(value.number, slot->width).term
               : integer_read(value.number, slot->width, slot->reading == READING_SIGNED).term;
}

void write_cell(Lowering *lowering, Cell cell, Value value) {
    const Slot *slot = cell.slot;
    assign_at(lowering, slot->number, cell.indexes, cell.index_count, stored_number(slot, value));
    if (slot->object != NO_ID) {
        /* A temporary has been cleared already, unless this step is its last use. */
        Term old = element(lowering, slot->object, cell);
        if (!slot->is_temporary || term_mentions(object_of(value), old)) {
            drop_pointer(lowering, old, slot->targets);
        }
        assign_at(lowering, slot->object, cell.indexes, cell.index_count, object_of(value));
    }
}

Value new_temporary(Lowering *lowering, Integer number, unsigned width, const Targets *targets) {
    Storage storage = {.name = "tmp", .owner = lowering->routine, .frame = lowering->op->frame};
    Value temporary = {NULL, number};
    if (targets != NULL && targets->count > 0) {
        VariableId object = new_object_variable(lowering, storage);
        add_holder(lowering, (Holder){object, targets, OBJECT_NONE, .is_temporary = true});
        temporary = (Value){program_term(lowering->program, object), address_offset(NULL)};
    } else if (number.low <= address_offset(NULL).low) {
        temporary.number = integer_of_type(NULL, width, false);
    }
    temporary.number.term =
        program_term(lowering->program,
                     new_integer(lowering, storage, temporary.number.low, temporary.number.high));
    return temporary;
}

void assign_temporary(Lowering *lowering, Value temporary, Value value, unsigned width) {
    if (temporary.object != NULL) {
        value = as_address(value, width);
        assign(lowering, temporary.object->symbol.variable, value.object);
    } else if (value.number.low < temporary.number.low ||
               value.number.high > temporary.number.high) {
        value.number = integer_read(value.number, width, false);
    }
    assign(lowering, temporary.number.term->symbol.variable, value.number.term);
}
