/* Constants, variables whose address is never taken, and inputs. */
#include "shared/frontend/c/lowering.h"

void count_writes(Lowering *lowering) {
    for (uint32_t i = 0; i < lowering->flat->ops->len; i++) {
        lowering->variables[flat_op(lowering->flat, i)->result].unseen_writes++;
    }
    for (RoutineId id = 1; id < lowering->flat->threads->len; id++) {
        lowering->variables[flat_thread(lowering->flat, id)->self].unseen_writes++;
        lowering->variables[flat_thread(lowering->flat, id)->argument].unseen_writes++;
    }
}

Value value_of(Lowering *lowering, RegisterId id) {
    const Register *known = flat_register(lowering->flat, id);
    if (known->kind == REGISTER_CONSTANT) {
        return (Value){known->site == 0 ? NULL : object_of_site(lowering, known->site),
                       integer_constant(known->constant)};
    }
    /* A value whose operation was dropped is used only where no run gets. */
    Value value = lowering->values[id];
    return value.number.term != NULL ? value : (Value){NULL, integer_constant(0)};
}

static RegisterSlot *variable_of(Lowering *lowering, RegisterId id) {
    RegisterSlot *variable = &lowering->variables[id];
    if (variable->exists) {
        return variable;
    }
    const Register *known = flat_register(lowering->flat, id);
    Storage storage = {.name = known->name != NULL ? known->name : "tmp",
                       .is_named_in_source = known->name != NULL,
                       .owner = flat_frame(lowering->flat, known->frame)->thread,
                       .frame = known->frame};
    Slot *slot = &variable->slot;
    *slot = new_slot(lowering, storage, known->width, known->reading, targets_of(lowering, id));
    slot->is_temporary = !known->is_declared;
    variable->exists = true;
    variable->input = NO_ID;
    variable->is_settled = slot->reading != READING_UNKNOWN || slot->object != NO_ID;
    if (slot->object != NO_ID) {
        add_holder(lowering,
                   (Holder){slot->object, slot->targets, OBJECT_NONE, slot->is_temporary});
    }
    if (!variable->is_settled) {
        slot->low = NUMBER_MAX; /* until it is read, the range of what has been written */
        slot->high = NUMBER_MIN;
    }
    return variable;
}

static Reading reading_that_fits(const Slot *slot) {
    if (slot->high < number_power_of_two(slot->width - 1)) {
        return READING_SIGNED;
    }
    return slot->low >= 0 ? READING_UNSIGNED : READING_UNKNOWN;
}

static void set_input_range(Lowering *lowering, const RegisterSlot *variable) {
    const Slot *slot = &variable->slot;
    Integer type = integer_of_type(NULL, slot->width,
                                   slot->object == NO_ID && slot->reading == READING_SIGNED);
    set_range(lowering, variable->input, type.low, type.high);
}

const Slot *settled_slot(Lowering *lowering, RegisterId id) {
    RegisterSlot *variable = variable_of(lowering, id);
    Slot *slot = &variable->slot;
    bool are_all_values_known =
        variable->unseen_writes == 0 && variable->input == NO_ID && slot->low <= slot->high;
    if (!variable->is_settled && !are_all_values_known) {
        set_reading(lowering, slot, reading_that_fits(slot));
        if (variable->input != NO_ID) {
            set_input_range(lowering, variable);
        }
    }
    variable->is_settled = true;
    return slot;
}

static void write_variable(Lowering *lowering, RegisterId id, Value value) {
    RegisterSlot *variable = variable_of(lowering, id);
    Slot *slot = &variable->slot;
    variable->unseen_writes--;
    if (!variable->is_settled) {
        Integer written = integer_read_either(value.number, slot->width);
        slot->low = MIN(slot->low, written.low);
        slot->high = MAX(slot->high, written.high);
    }
    write_cell(lowering, (Cell){.slot = slot}, value);
}

void forget(Lowering *lowering, RegisterId id) {
    if (flat_register(lowering->flat, id)->is_declared &&
        may_hold_block(lowering, targets_of(lowering, id))) {
        write_cell(lowering, (Cell){.slot = settled_slot(lowering, id)},
                   (Value){NULL, integer_constant(0)});
    }
}

void note_value(Lowering *lowering, Value value, unsigned width, Reading reading) {
    const Op *op = lowering->op;
    if (op->text == NULL) {
        return;
    }
    Note note = {.name = op->text, .object = value.object, .value = value.number.term};
    if (value.object == NULL) {
        note.value = integer_read(value.number, width, reading != READING_UNSIGNED).term;
    }
    if (op->c != 0) {
        Integer index = value_of(lowering, op->c).number;
        note.index = integer_read(index, flat_width(lowering->flat, op->c), true).term;
    }
    add_note(lowering, note);
}

void lower_copy(Lowering *lowering) {
    const Op *op = lowering->op;
    const Register *result = flat_register(lowering->flat, op->result);
    if (result->kind == REGISTER_VARIABLE) {
        note_value(lowering, value_of(lowering, op->a), result->width, result->reading);
        write_variable(lowering, op->result, value_of(lowering, op->a));
    } else if (lowering->has_shortcut) {
        lowering->values[op->result] =
            read_cell(lowering, (Cell){.slot = settled_slot(lowering, op->a)});
    } else {
        Value value = flat_register(lowering->flat, op->a)->kind == REGISTER_VARIABLE
                          ? read_cell(lowering, (Cell){.slot = settled_slot(lowering, op->a)})
                          : value_of(lowering, op->a);
        if (value.object == NULL) {
            value.number = integer_read_either(value.number, result->width);
        }
        Value copy =
            new_temporary(lowering, value.number, result->width, targets_of(lowering, op->result));
        assign_temporary(lowering, copy, value, result->width);
        lowering->values[op->result] = copy;
    }
    advance(lowering, NULL, NULL);
}

static void leave_uninitialised(Lowering *lowering, RegisterId id) {
    RegisterSlot *variable = variable_of(lowering, id);
    variable->unseen_writes--;
    if (lowering->has_shortcut) {
        return;
    }
    if (variable->input == NO_ID) {
        variable->input = new_input(lowering, VARIABLE_INPUT, 0, 0, 0)->symbol.variable;
        set_input_range(lowering, variable);
    }
    if (variable->slot.object != NO_ID) {
        write_cell(lowering, (Cell){.slot = &variable->slot}, (Value){NULL, integer_constant(0)});
    }
    assign(lowering, variable->slot.number, program_term(lowering->program, variable->input));
    advance(lowering, NULL, NULL);
}

static Integer bound_of(Lowering *lowering, RegisterId bound) {
    return integer_read(number_of(lowering, bound), flat_width(lowering->flat, bound),
                        lowering->op->is_signed);
}

void lower_choice(Lowering *lowering) {
    const Op *op = lowering->op;
    const Register *result = flat_register(lowering->flat, op->result);
    if (result->kind == REGISTER_VARIABLE) {
        leave_uninitialised(lowering, op->result);
        return;
    }
    Integer type = integer_of_type(NULL, result->width, result->width > 1);
    Integer least = op->a != 0 ? bound_of(lowering, op->a) : integer_constant(type.low);
    Integer most = op->a != 0 ? bound_of(lowering, op->b) : integer_constant(type.high);
    Number high = MAX(least.low, most.high);
    Term input = new_input(lowering, op->kind == OP_GUESS ? VARIABLE_GUESS : VARIABLE_INPUT,
                           least.low, high, 0);
    if (op->text != NULL) {
        program_variable(lowering->program, input->symbol.variable)->name = op->text;
    }
    Value chosen = {NULL, {input, least.low, high}};
    lowering->values[op->result] = new_temporary(lowering, chosen.number, result->width, NULL);
    assign_temporary(lowering, lowering->values[op->result], chosen, result->width);
    bool is_range_exact =
        least.low == least.high && most.low == most.high && least.low <= most.high;
    advance(lowering,
            is_range_exact
                ? NULL
                : term_and(term_at_most(least.term, input), term_at_most(input, most.term)),
            NULL);
}
