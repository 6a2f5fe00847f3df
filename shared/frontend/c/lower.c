#include "shared/frontend/c/lower.h"

#include "shared/frontend/c/lowering.h"
#include "shared/frontend/c/shortcuts.h"
#include "shared/frontend/c/unbounded.h"

static Lowering lowering_new(const Flat *flat, const PointsTo *points_to) {
    Lowering lowering = {
        .flat = flat,
        .points_to = points_to,
        .objects = objects_classify(flat, points_to),
        .program = program_new(flat->properties),
        .assignments = g_array_new(false, false, sizeof(Assignment)),
        .notes = g_array_new(false, false, sizeof(Note)),
        .labels = ids_new(flat->label_count),
        .values = g_new0(Value, flat->registers->len),
        .variables = g_new0(RegisterSlot, flat->registers->len),
        .results = g_new0(Slot, flat->threads->len),
        .records = ids_new((size_t)flat->sites->len * RECORD_COUNT),
        .latest = ids_new(flat->sites->len),
        .places = NO_ID,
        .block_count = NO_ID,
        .variable_frames = g_array_new(false, false, sizeof(FrameId)),
        .locations = g_array_new(false, false, sizeof(LocationFacts)),
        .holders = g_array_new(false, false, sizeof(Holder)),
        .frame_moves = g_array_new(false, false, sizeof(FrameMove)),
    };
    lowering.regions = regions_find(flat, points_to, &lowering.objects);
    lowering.cells = g_new0(GArray *, lowering.regions.all->len);
    lowering.terminators = ids_new(lowering.regions.all->len);
    return lowering;
}

static void lowering_clear(Lowering *lowering) {
    for (RegionId id = 0; id < lowering->regions.all->len; id++) {
        g_array_unref(lowering->cells[id]);
    }
    GArray *arrays[] = {lowering->assignments, lowering->notes,   lowering->variable_frames,
                        lowering->locations,   lowering->holders, lowering->frame_moves};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_array_unref(arrays[i]);
    }
    void *blocks[] = {lowering->labels,        lowering->values,      lowering->variables,
                      lowering->results,       lowering->records,     lowering->latest,
                      (void *)lowering->cells, lowering->terminators, lowering->orders.regions};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        g_free(blocks[i]);
    }
    regions_clear(&lowering->regions);
    objects_clear(&lowering->objects);
}

static void create_results(Lowering *lowering) {
    const Flat *flat = lowering->flat;
    const Targets *targets = targets_of(lowering, flat->thread_result);
    for (RoutineId id = 0; id < flat->threads->len; id++) {
        Storage storage = {.name = "result", .owner = id, .frame = NO_ID};
        Slot *slot = &lowering->results[id];
        *slot = new_slot(lowering, storage, flat->pointer_width, READING_SIGNED, targets);
        if (slot->object != NO_ID) {
            add_holder(lowering, (Holder){slot->object, targets, OBJECT_NONE, false});
        }
    }
}

static unsigned list_variables(const Slot *slot, VariableId *list) {
    list[0] = slot->number;
    list[1] = slot->object;
    return slot->object == NO_ID ? 1 : 2;
}

static void add_routine(Lowering *lowering, RoutineId id) {
    const FlatThread *thread = flat_thread(lowering->flat, id);
    VariableId parameters[4];
    VariableId results[2];
    Routine routine = {.name = thread->name,
                       .entry = lowering->labels[thread->entry],
                       .parameters = parameters,
                       .results = results,
                       .result_count = list_variables(&lowering->results[id], results)};
    if (thread->self != 0) {
        unsigned count = list_variables(settled_slot(lowering, thread->self), parameters);
        routine.parameter_count =
            count + list_variables(settled_slot(lowering, thread->argument), parameters + count);
    }
    program_add_routine(lowering->program, &routine);
}

static void name_objects(const Lowering *lowering) {
    for (SiteId id = 0; id < lowering->flat->sites->len; id++) {
        g_ptr_array_add(lowering->program->object_names,
                        (void *)flat_site(lowering->flat, id)->name);
    }
}

Program *lower(const Flat *flat, const PointsTo *points_to) {
    Lowering lowering = lowering_new(flat, points_to);
    count_writes(&lowering);
    create_cells(&lowering);
    survey_orders(&lowering);
    create_results(&lowering);
    g_autofree bool *shortcuts = shortcuts_find(flat);
    for (uint32_t i = 0; i < flat->ops->len; i++) {
        lowering.has_shortcut = shortcuts[i];
        lowering.op = flat_op(flat, i);
        lowering.routine = flat_frame(flat, lowering.op->frame)->thread;
        lower_op(&lowering);
    }
    for (RoutineId id = 0; id < flat->threads->len; id++) {
        add_routine(&lowering, id);
    }
    complete_frame_moves(&lowering);
    complete_memtrack(&lowering);
    mark_atomic_sections(&lowering);
    name_objects(&lowering);
    if (flat->threads->len > 1 && !flat->checks_orders) {
        lowering.program->weak_order = flat->weak_order;
    }
    program_seal(lowering.program);
    if (is_asked(&lowering, PROPERTIES_LIVENESS)) {
        lift_signed_bounds(lowering.program);
    }
    lowering_clear(&lowering);
    return lowering.program;
}
