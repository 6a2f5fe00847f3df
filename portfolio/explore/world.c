#include "portfolio/explore/world.h"

#include <string.h>

World *world_new(const Layout *layout, Chooser *chooser) {
    const Program *program = layout->program;
    World *world = g_new(World, 1);
    *world = (World){.program = program,
                     .layout = layout,
                     .shared = g_new0(Value, layout->shared_count),
                     .places = g_new0(Place *, program->locations->len),
                     .results = g_new(Value, program->variables->len)};
    calculator_init(&world->calculator, layout, chooser);
    world->calculator.banks[BANK_SHARED] = world->shared;
    return world;
}

void world_free(World *world) {
    for (LocationId id = 0; id < world->program->locations->len; id++) {
        place_free(world->places[id]);
    }
    for (uint32_t i = 0; i < world->thread_capacity; i++) {
        g_free(world->frames[i]);
    }
    world_drop_journal(world);
    calculator_release(&world->calculator);
    g_free((void *)world->places);
    g_free((void *)world->frames);
    g_free(world->frame_capacities);
    g_free(world->shared);
    g_free(world->starts);
    g_free(world->undo);
    g_free(world->results);
    g_free(world);
}

void world_keep_journal(World *world) {
    world->events = g_array_new(FALSE, FALSE, sizeof(Event));
    world->calculator.draws = g_array_new(FALSE, FALSE, sizeof(Draw));
}

void world_drop_journal(World *world) {
    g_clear_pointer(&world->events, g_array_unref);
    g_clear_pointer(&world->calculator.draws, g_array_unref);
}

void world_grow_undo(World *world) {
    world->undo_capacity = 2 * world->undo_capacity + 256;
    world->undo = g_renew(Undo, world->undo, world->undo_capacity);
}

void world_rewind(World *world, Mark mark) {
    for (size_t i = world->undo_count; i-- > mark.undo_count;) {
        *world->undo[i].place = world->undo[i].value;
    }
    world->undo_count = mark.undo_count;
    world->thread_count = mark.thread_count;
    world->calculator.epoch++;
    if (world->events) {
        g_array_set_size(world->events, mark.event_count);
    }
}

void world_drop_draws(World *world) {
    const GArray *events = world->events;
    guint kept = events->len > 0 ? g_array_index(events, Event, events->len - 1).draw_end
                                 : world->initial_draw_count;
    if (world->calculator.draws->len > kept) {
        g_array_set_size(world->calculator.draws, kept);
    }
}

static void grow_threads(World *world) {
    uint32_t old = world->thread_capacity;
    world->thread_capacity = 2 * old + 8;
    world->frames = g_renew(Value *, world->frames, world->thread_capacity);
    world->frame_capacities = g_renew(uint32_t, world->frame_capacities, world->thread_capacity);
    for (uint32_t i = old; i < world->thread_capacity; i++) {
        world->frames[i] = NULL;
        world->frame_capacities[i] = 0;
    }
}

Value *world_add_frame(World *world, RoutineId routine) {
    if (world->thread_count == world->thread_capacity) {
        grow_threads(world);
    }
    uint32_t thread = world->thread_count++;
    uint32_t size = world->layout->frame_sizes[routine];
    if (world->frame_capacities[thread] < size) {
        g_free(world->frames[thread]);
        world->frames[thread] = g_new0(Value, size);
        world->frame_capacities[thread] = size;
    }
    return world->frames[thread];
}

static Value initial_value(World *world, VariableId id) {
    Term initial = program_variable(world->program, id)->initial;
    return initial ? value_from_term(&world->calculator.arrays, initial)
                   : calculator_draw(&world->calculator, id);
}

/* Leaves the id empty. The first `given` parameters get their values from `arguments`. */
static Value *start_thread(World *world, RoutineId id, Expression *const *arguments,
                           uint32_t given) {
    const Layout *layout = world->layout;
    const Routine *routine = program_routine(world->program, id);
    Value *frame = world_add_frame(world, id);
    memset(frame, 0, (FRAME_ID + layout->id_length) * sizeof *frame);
    frame[FRAME_LOCATION] = routine->entry;
    uint32_t count = 0;
    const VariableId *live = liveness_at(layout->liveness, routine->entry, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = 0;
        while (position < given && routine->parameters[position] != live[i]) {
            position++;
        }
        frame[layout->slots[live[i]]] = position < given
                                            ? evaluate(&world->calculator, arguments[position])
                                            : initial_value(world, live[i]);
    }
    return frame;
}

void world_keep_starts(World *world) {
    world->starts = g_new(Value, world->layout->shared_count);
    for (uint32_t slot = SHARED_VARIABLES; slot < world->layout->shared_count; slot++) {
        VariableId id = world->layout->shared_variables[slot];
        world->starts[slot] =
            program_variable(world->program, id)->initial ? initial_value(world, id) : VALUE_ABSENT;
    }
}

void world_start(World *world) {
    world->undo_count = 0;
    world->initial_draw_count = 0;
    world_rewind(world, (Mark){0});
    if (world->events) {
        world_drop_draws(world);
    }
    memset(world->shared, 0, world->layout->shared_count * sizeof(Value));
    world->shared[SHARED_PATH] = 1;
    for (uint32_t slot = SHARED_VARIABLES; slot < world->layout->shared_count; slot++) {
        bool is_kept = world->starts != NULL && world->starts[slot] != VALUE_ABSENT;
        world->shared[slot] = is_kept ? world->starts[slot]
                                      : initial_value(world, world->layout->shared_variables[slot]);
    }
    start_thread(world, 0, NULL, 0);
    world->initial_draw_count = world->events ? world->calculator.draws->len : 0;
}

static void create(World *world, const Action *action) {
    const Step *step = action->step;
    Value *frame = start_thread(world, step->started, action->details + step->thread_id_length,
                                step->argument_count);
    if (world->layout->has_joins) {
        frame[FRAME_ID_SHAPE] = action->id_shape;
        for (uint32_t i = 0; i < step->thread_id_length; i++) {
            frame[FRAME_ID + i] = evaluate(&world->calculator, action->details[i]);
        }
    }
}

static bool results_fit(const Program *program, const Step *join, const Routine *routine) {
    if (join->result_count != routine->result_count) {
        return join->result_count == 0;
    }
    for (uint32_t i = 0; i < join->result_count; i++) {
        if (program_variable(program, join->results[i])->sort !=
            program_variable(program, routine->results[i])->sort) {
            return false;
        }
    }
    return true;
}

Value world_has_id(World *world, const Action *join, uint32_t other) {
    const Step *step = join->step;
    const Value *frame = world->frames[other];
    if (frame[FRAME_LOCATION] == NO_ID || frame[FRAME_ID_SHAPE] != join->id_shape) {
        return 0;
    }
    Value is_same = 1;
    for (uint32_t i = 0; is_same != 0 && i < step->thread_id_length; i++) {
        Value id = evaluate(&world->calculator, join->details[i]);
        is_same = value_and(is_same, value_same(id, frame[FRAME_ID + i], step->thread_id[i]->sort));
    }
    return is_same;
}

Value world_match(World *world, const Action *join, uint32_t other) {
    if (world_location(world, other) == NO_ID) {
        return 0;
    }
    const Place *place = world_place_of(world, other);
    bool can_be_taken =
        place->kind == LOCATION_FINISHED &&
        results_fit(world->program, join->step, program_routine(world->program, place->routine));
    return can_be_taken ? world_has_id(world, join, other) : 0;
}

static void join(World *world, Value *frame, const Step *step, uint32_t joined) {
    const uint32_t *slots = world->layout->slots;
    const Routine *routine =
        program_routine(world->program, world_place_of(world, joined)->routine);
    Value *other = world->frames[joined];
    for (uint32_t i = 0; i < step->result_count; i++) {
        bool is_shared =
            program_variable(world->program, step->results[i])->kind == VARIABLE_SHARED;
        uint32_t slot = slots[step->results[i]];
        if (slot != NO_ID) {
            world_write(world, is_shared ? &world->shared[slot] : &frame[slot],
                        other[slots[routine->results[i]]]);
        }
    }
    world_write(world, &other[FRAME_LOCATION], NO_ID);
}

void world_assign(World *world, const Action *action) {
    Calculator *calculator = &world->calculator;
    for (uint32_t i = 0; i < action->update_count; i++) {
        Expression *expression = action->updates[i].value;
        Value value = evaluate(calculator, expression);
        if (!value_is_plain(value) && expression->term->sort == SORT_BOOLEAN) {
            value = calculator_settle(calculator, value);
        }
        world->results[i] = value;
    }
    for (uint32_t i = 0; i < action->update_count; i++) {
        const Update *update = &action->updates[i];
        world_write(world, &calculator->banks[update->bank][update->slot], world->results[i]);
    }
    calculator->epoch++;
}

void world_note(World *world, uint32_t thread, const Action *action, uint32_t joined) {
    if (world->events) {
        Event event = {thread, action->step->id, joined, world->calculator.draws->len};
        g_array_append_val(world->events, event);
    }
}

void world_take(World *world, uint32_t thread, const Action *action, uint32_t joined) {
    const Step *step = action->step;
    Value *frame = world->frames[thread];
    if (step->kind == STEP_CREATE) {
        create(world, action);
    } else if (step->kind == STEP_JOIN) {
        join(world, frame, step, joined);
    }
    world_assign(world, action);
    world_write(world, &frame[FRAME_LOCATION], step->to);
    if (frame[FRAME_RECORD] != 0) {
        world_write(world, &frame[FRAME_RECORD], 0);
    }
    world_note(world, thread, action, joined);
}
