/* Jumps, waiting, threads, and the ways in which a thread ends. */
#include "shared/frontend/c/lowering.h"

LocationId location_of_label(Lowering *lowering, Label label) {
    if (lowering->labels[label] == NO_ID) {
        lowering->labels[label] = new_location(lowering, LOCATION_PLAIN);
    }
    return lowering->labels[label];
}

static void lower_label(Lowering *lowering) {
    lowering->here = location_of_label(lowering, lowering->op->target);
}

/* No step leaves `here` yet, so a label that has no location can have this one. */
static void lower_jump(Lowering *lowering) {
    LocationId *target = &lowering->labels[lowering->op->target];
    if (*target == NO_ID) {
        *target = lowering->here;
    } else {
        add_move(lowering, *target, NULL, NULL);
    }
}

static void jump_if(Lowering *lowering, Term condition, Label label) {
    if (!lowering->op->is_library_code) {
        add_note(lowering, (Note){0});
    }
    add_move(lowering, location_of_label(lowering, label), condition, NULL);
}

static void lower_branch(Lowering *lowering) {
    Term condition = condition_of(lowering, lowering->op->a);
    jump_if(lowering, condition, lowering->op->target);
    jump_if(lowering, term_not(condition), lowering->op->other);
}

static void lower_dispatch(Lowering *lowering) {
    const Op *op = lowering->op;
    Value callee = value_of(lowering, op->a);
    Term is_explained = bar_laundered(lowering, op->a);
    for (unsigned i = 0; i < op->cases->len; i++) {
        DispatchCase next = g_array_index(op->cases, DispatchCase, i);
        Term matches =
            term_and(term_is(object_of(callee), next.function), term_is(callee.number.term, 0));
        jump_if(lowering, matches, next.label);
        is_explained = term_or(is_explained, matches);
    }
    add_failure(lowering, PROPERTY_VALID_DEREF, term_not(is_explained),
                "a call goes through a pointer to no function");
}

static void lower_require(Lowering *lowering) {
    const Op *op = lowering->op;
    if (op->property == PROPERTY_NO_OVERFLOW && is_asked(lowering, PROPERTIES_LIVENESS)) {
        return;
    }
    Term holds = condition_of(lowering, op->a);
    if (op->property != 0) {
        add_failure(lowering, op->property, term_not(holds), op->text);
    }
    advance(lowering, NULL, holds);
}

static void lower_supported_if(Lowering *lowering) {
    Term holds = condition_of(lowering, lowering->op->a);
    add_failure(lowering, 0, term_not(holds), lowering->op->text);
    advance(lowering, holds, NULL);
}

/* A library may copy in any order, so what an overlap leaves is not modelled. */
static void lower_apart(Lowering *lowering) {
    const Op *op = lowering->op;
    if (!targets_share_site(targets_of(lowering, op->a), targets_of(lowering, op->b))) {
        return;
    }
    Term size =
        integer_read(number_of(lowering, op->c), flat_width(lowering->flat, op->c), false).term;
    Value to = value_of(lowering, op->a);
    Value from = value_of(lowering, op->b);
    Term distance = term_subtract(to.number.term, from.number.term);
    Term conditions[] = {term_equal(to.object, from.object), term_not(term_is(to.object, 0)),
                         term_not(term_is(distance, 0)), term_less(distance, size),
                         term_less(term_scale(-1, distance), size)};
    add_failure(lowering, 0, term_all(G_N_ELEMENTS(conditions), conditions),
                "a copy between blocks that overlap, which is undefined");
}

static void lower_assume(Lowering *lowering) {
    advance(lowering, condition_of(lowering, lowering->op->a), NULL);
}

static void lower_await(Lowering *lowering) {
    const Op *op = lowering->op;
    Term is_ready = condition_of(lowering, op->a);
    LocationId next = new_location(lowering, LOCATION_PLAIN);
    if (is_asked(lowering, PROPERTY_NO_DEADLOCK | PROPERTIES_LIVENESS)) {
        add_probe(lowering,
                  (Step){.kind = STEP_BLOCKED, .guard = term_not(is_ready), .message = op->text});
    }
    add_move(lowering, next, is_ready, NULL);
    if (op->kind == OP_AWAIT_OR_WAKE) {
        add_step(lowering, (Step){.to = next, .guard = term_not(is_ready), .is_spurious = true});
    }
    lowering->here = next;
}

static void lower_spuriously(Lowering *lowering) {
    Term is_possible = condition_of(lowering, lowering->op->a);
    Value happens = new_temporary(lowering, (Integer){NULL, 0, 1}, 1, NULL);
    LocationId next = new_location(lowering, LOCATION_PLAIN);
    assign(lowering, happens.number.term->symbol.variable, term_integer(0));
    add_move(lowering, next, NULL, NULL);
    assign(lowering, happens.number.term->symbol.variable, term_integer(1));
    add_step(lowering, (Step){.to = next, .guard = is_possible, .is_spurious = true});
    lowering->values[lowering->op->result] = happens;
    lowering->here = next;
}

static void step_on(Lowering *lowering, Step step) {
    step.to = new_location(lowering, LOCATION_PLAIN);
    add_step(lowering, step);
    lowering->here = step.to;
}

static void lower_section(Lowering *lowering) {
    location_facts(lowering, lowering->here)->depth_change =
        lowering->op->kind == OP_ENTER_ATOMIC ? 1 : -1;
    step_on(lowering, (Step){.kind = STEP_MOVE});
}

static unsigned pass(Lowering *lowering, RegisterId parameter, RegisterId argument, Term *terms) {
    const Slot *slot = settled_slot(lowering, parameter);
    terms[0] = stored_number(slot, value_of(lowering, argument));
    terms[1] = object_of(value_of(lowering, argument));
    return slot->object == NO_ID ? 1 : 2;
}

static void lower_spawn(Lowering *lowering) {
    const Op *op = lowering->op;
    const FlatThread *thread = flat_thread(lowering->flat, op->target);
    Term id = object_of(value_of(lowering, op->a));
    Term arguments[4];
    unsigned count = pass(lowering, thread->self, op->a, arguments);
    count += pass(lowering, thread->argument, op->b, arguments + count);
    step_on(lowering, (Step){.kind = STEP_CREATE,
                             .thread_id = &id,
                             .thread_id_length = 1,
                             .started = op->target,
                             .arguments = arguments,
                             .argument_count = count});
}

static void lower_join(Lowering *lowering) {
    const Op *op = lowering->op;
    unsigned width = lowering->flat->pointer_width;
    Term is_laundered = bar_laundered(lowering, op->a);
    advance(lowering, term_not(is_laundered), NULL);
    Term id = object_of(value_of(lowering, op->a));
    /* Joining what is no thread is undefined, and must not pass for a deadlock. */
    advance(lowering, NULL,
            is_asked(lowering, PROPERTY_NO_DEADLOCK) ? term_not(term_is(id, 0)) : NULL);
    Value result = new_temporary(lowering, integer_of_type(NULL, width, true), width,
                                 targets_of(lowering, op->result));
    VariableId results[] = {result.number.term->symbol.variable,
                            result.object == NULL ? NO_ID : result.object->symbol.variable};
    step_on(lowering, (Step){.kind = STEP_JOIN,
                             .thread_id = &id,
                             .thread_id_length = 1,
                             .results = results,
                             .result_count = result.object == NULL ? 1 : 2});
    lowering->values[op->result] = result;
}

static void end_at(Lowering *lowering, LocationKind kind) {
    add_move(lowering, new_location(lowering, kind), NULL, NULL);
}

static void lower_finish(Lowering *lowering) {
    const Flat *flat = lowering->flat;
    FrameId frame = lowering->op->frame;
    write_cell(lowering, (Cell){.slot = &lowering->results[lowering->routine]},
               value_of(lowering, lowering->op->a));
    for (SiteId site = 1; site < flat->sites->len; site++) {
        if (flat_is_on_stack(flat, site, frame)) {
            release(lowering, site);
        }
    }
    for (RegisterId id = flat->thread_result + 1;
         id < flat->registers->len && is_asked(lowering, PROPERTY_VALID_MEMTRACK); id++) {
        const Register *known = flat_register(flat, id);
        if (known->kind == REGISTER_VARIABLE && flat_is_within(flat, frame, known->frame)) {
            forget(lowering, id);
        }
    }
    advance(lowering, NULL, NULL);
    end_at(lowering, LOCATION_FINISHED);
}

static void lower_stop(Lowering *lowering) {
    const Op *op = lowering->op;
    if (op->kind == OP_EXIT && is_asked(lowering, PROPERTY_VALID_MEMCLEANUP)) {
        add_failure(lowering, PROPERTY_VALID_MEMCLEANUP,
                    term_less(term_integer(0), live_block_count(lowering)),
                    "the program ends, but a block has not been freed");
    }
    if (op->kind == OP_FAIL && (op->property == 0 || is_asked(lowering, op->property))) {
        add_failure(lowering, op->property, NULL, op->text);
    } else {
        end_at(lowering, LOCATION_STOPPED);
    }
}

static void lower_forget(Lowering *lowering) {
    lowering->variables[lowering->op->result].unseen_writes--;
    forget(lowering, lowering->op->result);
    advance(lowering, NULL, NULL);
}

static void lower_release(Lowering *lowering) {
    release(lowering, lowering->op->site);
    advance(lowering, NULL, NULL);
}

static void lower_clear(Lowering *lowering) {
    drop_contents(lowering, lowering->op->site);
    advance(lowering, NULL, NULL);
}

static void lower_note(Lowering *lowering) {
    if (lowering->op->text == NULL) {
        return;
    }
    Note note = {.name = lowering->op->text, .is_call = true};
    if (lowering->op->a != 0) {
        Value address = value_of(lowering, lowering->op->a);
        note.object = object_of(address);
        note.value = address.number.term;
    }
    add_note(lowering, note);
    advance(lowering, NULL, NULL);
}

void lower_op(Lowering *lowering) {
    static void (*const LOWER[])(Lowering *) = {
        [OP_LABEL] = lower_label,
        [OP_COPY] = lower_copy,
        [OP_ARBITRARY] = lower_choice,
        [OP_GUESS] = lower_choice,
        [OP_SPURIOUSLY] = lower_spuriously,
        [OP_FORGET] = lower_forget,
        [OP_COMPUTE] = lower_compute,
        [OP_SELECT] = lower_select,
        [OP_OFFSET] = lower_offset,
        [OP_LOAD] = lower_access,
        [OP_STORE] = lower_access,
        [OP_ALLOCATE] = lower_allocate,
        [OP_RELEASE] = lower_release,
        [OP_CLEAR] = lower_clear,
        [OP_FREE] = lower_free,
        [OP_SIZE] = lower_size,
        [OP_COPY_BLOCK] = lower_block_copy,
        [OP_REQUIRE] = lower_require,
        [OP_SUPPORTED_IF] = lower_supported_if,
        [OP_APART] = lower_apart,
        [OP_ANNOUNCE] = lower_announcement,
        [OP_ASSUME] = lower_assume,
        [OP_AWAIT] = lower_await,
        [OP_AWAIT_OR_WAKE] = lower_await,
        [OP_ENTER_ATOMIC] = lower_section,
        [OP_LEAVE_ATOMIC] = lower_section,
        [OP_SPAWN] = lower_spawn,
        [OP_JOIN] = lower_join,
        [OP_PUSH] = lower_frame_move,
        [OP_POP] = lower_frame_move,
        [OP_NOTE_CALL] = lower_note,
        [OP_JUMP] = lower_jump,
        [OP_BRANCH] = lower_branch,
        [OP_DISPATCH] = lower_dispatch,
        [OP_FAIL] = lower_stop,
        [OP_STOP] = lower_stop,
        [OP_EXIT] = lower_stop,
        [OP_FINISH] = lower_finish,
    };
    LOWER[lowering->op->kind](lowering);
}
