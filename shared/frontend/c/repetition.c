/* The control flow alone is written as a program, so that program_seal finds its loops. */
#include "shared/frontend/c/repetition.h"

typedef struct {
    const Flat *flat;
    Program *program;
    LocationId *labels, *allocations;
    Repetition *repetitions;
    LocationId here;
    RoutineId routine;
} Skeleton;

static LocationId location_of(Skeleton *skeleton, RoutineId routine, Label label) {
    if (skeleton->labels[label] == NO_ID) {
        skeleton->labels[label] = program_add_location(skeleton->program, routine, LOCATION_PLAIN);
    }
    return skeleton->labels[label];
}

static void add_edge(Skeleton *skeleton, Label label) {
    LocationId to = location_of(skeleton, skeleton->routine, label);
    program_add_step(skeleton->program, &(Step){.from = skeleton->here, .to = to});
}

static void add_spawn(Skeleton *skeleton, RoutineId started) {
    LocationId to = program_add_location(skeleton->program, skeleton->routine, LOCATION_PLAIN);
    program_add_step(
        skeleton->program,
        &(Step){.kind = STEP_CREATE, .from = skeleton->here, .to = to, .started = started});
    skeleton->here = to;
}

static void add_op(Skeleton *skeleton, const Op *op) {
    switch (op->kind) {
    case OP_LABEL:
        skeleton->routine = flat_frame(skeleton->flat, op->frame)->thread;
        skeleton->here = location_of(skeleton, skeleton->routine, op->target);
        break;
    case OP_ALLOCATE:
        /* A block that can be entered in two ways may be entered twice. */
        skeleton->repetitions[op->site].is_in_loop = skeleton->allocations[op->site] != NO_ID;
        skeleton->allocations[op->site] = skeleton->here;
        break;
    case OP_SPAWN: add_spawn(skeleton, op->target); break;
    case OP_JUMP: add_edge(skeleton, op->target); break;
    case OP_BRANCH:
        add_edge(skeleton, op->target);
        add_edge(skeleton, op->other);
        break;
    case OP_DISPATCH:
        for (unsigned i = 0; i < op->cases->len; i++) {
            add_edge(skeleton, g_array_index(op->cases, DispatchCase, i).label);
        }
        break;
    default: break;
    }
}

Repetition *repetitions_find(const Flat *flat) {
    g_autoptr(Program) program = program_new(0);
    g_autofree LocationId *labels = ids_new(flat->label_count);
    g_autofree LocationId *allocations = ids_new(flat->sites->len);
    Repetition *repetitions = g_new0(Repetition, flat->sites->len);
    Skeleton skeleton = {flat, program, labels, allocations, repetitions, NO_ID, 0};
    for (RoutineId id = 0; id < flat->threads->len; id++) {
        LocationId entry = location_of(&skeleton, id, flat_thread(flat, id)->entry);
        program_add_routine(program, &(Routine){.entry = entry});
    }
    for (uint32_t i = 0; i < flat->ops->len; i++) {
        add_op(&skeleton, flat_op(flat, i));
    }
    program_seal(program);

    for (SiteId site = 0; site < flat->sites->len; site++) {
        if (allocations[site] != NO_ID) {
            const Location *location = program_location(program, allocations[site]);
            repetitions[site].is_in_loop |= location->is_in_loop;
            repetitions[site].is_in_many_threads =
                !program_routine(program, location->routine)->is_single;
        }
    }
    return repetitions;
}
