#include "portfolio/explore/witness.h"

#include "shared/run/replay.h"

typedef struct {
    const World *world;
    Model *model;
    Schedule *schedule;
    GArray *names;           /* ThreadName, by thread */
    GHashTable *occurrences; /* from a parent and a step to how often it has created there */
} Writer;

static ThreadName name_of(const Writer *writer, uint32_t thread) {
    return thread == NO_ID ? THREAD_NONE : g_array_index(writer->names, ThreadName, thread);
}

static void name_child(Writer *writer, const Event *event) {
    gpointer key = GSIZE_TO_POINTER((gsize)event->thread << 32U | event->step);
    uint32_t occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(writer->occurrences, key));
    g_hash_table_insert(writer->occurrences, key, GUINT_TO_POINTER(occurrence + 1));
    ThreadName name =
        thread_name((ThreadOrigin){name_of(writer, event->thread), event->step, occurrence});
    g_array_append_val(writer->names, name);
}

/* A local that is drawn belongs to the youngest thread. */
static void bind_draws(const Writer *writer, uint32_t first, uint32_t end) {
    const World *world = writer->world;
    for (uint32_t i = first; i < end; i++) {
        Draw draw = g_array_index(world->calculator.draws, Draw, i);
        const Variable *variable = program_variable(world->program, draw.variable);
        Term value = value_to_term(&world->calculator.arrays, draw.value, variable->sort);
        value = model_value(world->program, writer->model, value);
        if (variable_is_input(variable)) {
            schedule_bind_input(writer->schedule, draw.variable, value);
        } else {
            uint32_t owner = variable->kind == VARIABLE_LOCAL ? writer->names->len - 1 : NO_ID;
            schedule_bind_initial(writer->schedule, draw.variable, name_of(writer, owner), value);
        }
    }
}

static Schedule *write_schedule(const World *world, Model *model) {
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(ThreadName));
    g_autoptr(GHashTable) occurrences = g_hash_table_new(NULL, NULL);
    Writer writer = {world, model, schedule_new(), names, occurrences};
    ThreadName main_name = THREAD_MAIN;
    g_array_append_val(names, main_name);
    uint32_t drawn = world->initial_draw_count;
    bind_draws(&writer, 0, drawn);
    for (guint i = 0; i < world->events->len; i++) {
        const Event *event = &g_array_index(world->events, Event, i);
        schedule_add_move(writer.schedule, name_of(&writer, event->thread), event->step,
                          name_of(&writer, event->joined));
        if (program_step(world->program, event->step)->kind == STEP_CREATE) {
            name_child(&writer, event);
        }
        bind_draws(&writer, drawn, event->draw_end);
        drawn = event->draw_end;
    }
    return writer.schedule;
}

Witness witness_from_journal(const World *world, Model *model) {
    g_autoptr(Schedule) schedule = write_schedule(world, model);
    Replay result = replay(world->program, schedule, NULL, NULL);
    return result.status == REPLAY_VIOLATION
               ? (Witness){.schedule = g_steal_pointer(&schedule)}
               : (Witness){.reason = result.reason, .is_real = result.status == REPLAY_UNSUPPORTED};
}

/* Draws what the sketch drew if that was plain, and else a new symbol or fresh number. */
typedef struct {
    Chooser chooser;
    const Program *program;
    const Sketch *sketch;
    uint32_t first_hint, hint_end;
    uint32_t count;
} Follower;

static Value follow(Chooser *chooser, VariableId variable) {
    Follower *follower = (Follower *)chooser;
    if (program_variable(follower->program, variable)->kind == VARIABLE_FRESH) {
        return FIRST_FRESH + (Value)follower->count++;
    }
    for (uint32_t i = follower->first_hint; i < follower->hint_end; i++) {
        Draw hint = g_array_index(follower->sketch->draws, Draw, i);
        if (hint.variable == variable && value_is_plain(hint.value)) {
            return hint.value;
        }
    }
    return value_box(symbol_new(follower->program, follower->count++, variable));
}

static const Action *action_of(World *world, const Event *event) {
    const Action *action = world_place_of(world, event->thread)->moves;
    g_assert(program_step(world->program, event->step)->from ==
             world_location(world, event->thread));
    while (action->step->id != event->step) {
        action++;
    }
    return action;
}

static bool require(GPtrArray *conditions, Value condition) {
    if (!value_is_plain(condition)) {
        g_ptr_array_add(conditions, (gpointer)value_unbox(condition));
    }
    return condition != 0;
}

static bool follow_moves(World *world, Follower *follower, GPtrArray *conditions) {
    const Sketch *sketch = follower->sketch;
    for (guint i = 0; i < sketch->events->len - sketch->probe_count; i++) {
        const Event *event = &g_array_index(sketch->events, Event, i);
        const Action *action = action_of(world, event);
        follower->hint_end = event->draw_end;
        if (!require(conditions, world_attempt(world, event->thread, action)) ||
            (event->joined != NO_ID &&
             !require(conditions, world_match(world, action, event->joined)))) {
            return false;
        }
        world_take(world, event->thread, action, event->joined);
        follower->first_hint = event->draw_end;
    }
    return true;
}

static bool follow_probes(World *world, const Sketch *sketch, GPtrArray *conditions) {
    g_autofree Probe *probes = g_new(Probe, sketch->probe_count);
    for (uint32_t i = 0; i < sketch->probe_count; i++) {
        const Event *event =
            &g_array_index(sketch->events, Event, sketch->events->len - sketch->probe_count + i);
        probes[i] = (Probe){event->thread, action_of(world, event)};
    }
    Inspector inspector = {.world = world};
    inspector_init(&inspector);
    Value condition =
        violation_condition(&inspector, &(Violation){sketch->kind, probes, sketch->probe_count});
    inspector_release(&inspector);
    return require(conditions, condition);
}

Witness witness_from_sketch(const Layout *layout, const Sketch *sketch) {
    Follower follower = {.chooser = {.draw = follow}, .program = layout->program, .sketch = sketch};
    World *world = world_new(layout, &follower.chooser);
    world_keep_journal(world);
    world_start(world);
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    Witness witness = {.reason = "found no inputs for a possible counterexample"};
    if (follow_moves(world, &follower, conditions) && follow_probes(world, sketch, conditions)) {
        Paths *paths = paths_new(layout->program);
        g_autoptr(Model) model =
            paths_solve(paths, term_all(conditions->len, (const Term *)conditions->pdata));
        paths_free(paths);
        witness = model ? witness_from_journal(world, model) : witness;
    }
    world_free(world);
    return witness;
}
