/* Writing variables, locations and steps. */
#include "shared/frontend/c/lowering.h"

LocationId new_location(Lowering *lowering, LocationKind kind) {
    LocationFacts facts = {.frame = lowering->op->frame};
    g_array_append_val(lowering->locations, facts);
    return program_add_location(lowering->program, lowering->routine, kind);
}

void set_range(Lowering *lowering, VariableId variable, Number low, Number high) {
    bool is_unbounded = low <= address_offset(NULL).low;
    program_variable(lowering->program, variable)->low = is_unbounded ? NUMBER_MIN : low;
    program_variable(lowering->program, variable)->high = is_unbounded ? NUMBER_MAX : high;
}

VariableId new_integer(Lowering *lowering, Storage storage, Number low, Number high) {
    Variable variable = {.name = storage.name,
                         .sort = SORT_INTEGER,
                         .kind = storage.owner == NO_ID ? VARIABLE_SHARED : VARIABLE_LOCAL,
                         .routine = storage.owner == NO_ID ? 0 : storage.owner,
                         .is_named_in_source = storage.is_named_in_source};
    for (unsigned i = 0; i < storage.dimensions; i++) {
        variable.sort = sort_array_of(variable.sort);
    }
    VariableId id = program_add_variable(lowering->program, &variable);
    g_array_append_val(lowering->variable_frames, storage.frame);
    set_range(lowering, id, low, high);
    return id;
}

Term new_input(Lowering *lowering, VariableKind kind, Number low, Number high,
               unsigned dimensions) {
    const char *name = kind == VARIABLE_GUESS   ? "guess"
                       : kind == VARIABLE_FRESH ? "fresh"
                                                : "input";
    Storage storage = {.name = name, .owner = NO_ID, .frame = NO_ID, .dimensions = dimensions};
    VariableId id = new_integer(lowering, storage, low, high);
    program_variable(lowering->program, id)->kind = kind;
    return program_term(lowering->program, id);
}

static Term updated(Term array, const Term *indexes, unsigned count, Term value) {
    if (count == 0) {
        return value;
    }
    return term_store(array, indexes[0],
                      updated(term_select(array, indexes[0]), indexes + 1, count - 1, value));
}

void assign_at(Lowering *lowering, VariableId variable, const Term *indexes, unsigned count,
               Term value) {
    GArray *assignments = lowering->assignments;
    unsigned at = 0;
    while (at < assignments->len &&
           g_array_index(assignments, Assignment, at).variable != variable) {
        at++;
    }
    if (at == assignments->len) {
        Assignment unchanged = {variable, program_term(lowering->program, variable)};
        g_array_append_val(assignments, unchanged);
    }
    Assignment *assignment = &g_array_index(assignments, Assignment, at);
    assignment->value = updated(assignment->value, indexes, count, value);
}

void assign(Lowering *lowering, VariableId variable, Term value) {
    assign_at(lowering, variable, NULL, 0, value);
}

void add_note(Lowering *lowering, Note note) {
    note.position = lowering->op->position;
    if (note.position.line != 0) {
        g_array_append_val(lowering->notes, note);
    }
}

static bool is_impossible(const Step *step) {
    return (step->guard != NULL && term_is_false(step->guard)) ||
           (step->defined != NULL && term_is_false(step->defined));
}

void add_step(Lowering *lowering, Step step) {
    step.from = lowering->here;
    step.position = lowering->op->position;
    step.assignments = (const Assignment *)(void *)lowering->assignments->data;
    step.assignment_count = lowering->assignments->len;
    step.notes = (const Note *)(void *)lowering->notes->data;
    step.note_count = lowering->notes->len;
    if (!is_impossible(&step)) {
        program_add_step(lowering->program, &step);
    }
    g_array_set_size(lowering->assignments, 0);
    g_array_set_size(lowering->notes, 0);
}

void mark_undefined(Lowering *lowering, Term guard) {
    add_failure(lowering, PROPERTY_LTL, guard,
                "undefined behaviour in a run that has already broken the formula");
}

void add_move(Lowering *lowering, LocationId to, Term guard, Term defined) {
    if (defined != NULL && is_asked(lowering, PROPERTY_LTL)) {
        mark_undefined(lowering, term_and(guard != NULL ? guard : term_true(), term_not(defined)));
    }
    add_step(lowering, (Step){.kind = STEP_MOVE, .to = to, .guard = guard, .defined = defined});
}

void advance(Lowering *lowering, Term guard, Term defined) {
    if (lowering->assignments->len > 0 || lowering->notes->len > 0 ||
        (guard != NULL && !term_is_true(guard)) || (defined != NULL && !term_is_true(defined))) {
        LocationId next = new_location(lowering, LOCATION_PLAIN);
        add_move(lowering, next, guard, defined);
        lowering->here = next;
    }
}

void add_probe(Lowering *lowering, Step probe) {
    probe.from = lowering->here;
    probe.position = lowering->op->position;
    if (!is_impossible(&probe)) {
        program_add_step(lowering->program, &probe);
    }
}

void add_failure(Lowering *lowering, PropertySet property, Term guard, const char *message) {
    if (property == 0 || is_asked(lowering, property)) {
        add_probe(
            lowering,
            (Step){.kind = STEP_FAIL, .guard = guard, .violated = property, .message = message});
    } else if (property & (PROPERTY_VALID_DEREF | PROPERTY_VALID_FREE)) {
        mark_undefined(lowering, guard);
    }
}
