#include "portfolio/explore/layout.h"

enum { IS_READ = 1, IS_WRITTEN = 2 };

static uint8_t *find_uses(const Program *program) {
    uint8_t *uses = g_new0(uint8_t, program->variables->len + 1);
    for (VariableId id = 0; id < program->variables->len; id++) {
        uses[id] = program_variable(program, id)->role != ROLE_NONE ? IS_READ : 0;
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        for (uint32_t i = 0; i < step->read_count; i++) {
            uses[step->reads[i]] |= IS_READ;
        }
        for (uint32_t i = 0; i < step->write_count; i++) {
            uses[step->writes[i]] |= IS_WRITTEN;
        }
    }
    return uses;
}

static void place_shared(Layout *layout, const uint8_t *uses, uint8_t wanted) {
    for (VariableId id = 0; id < layout->program->variables->len; id++) {
        if (program_variable(layout->program, id)->kind == VARIABLE_SHARED && uses[id] == wanted) {
            layout->shared_variables[layout->shared_count] = id;
            layout->slots[id] = layout->shared_count++;
        }
    }
}

static void measure_ids(Layout *layout) {
    uint32_t longest = 0;
    for (StepId id = 0; id < layout->program->steps->len; id++) {
        const Step *step = program_step(layout->program, id);
        layout->has_joins |= step->kind == STEP_JOIN;
        layout->has_results |= step->result_count > 0;
        longest = step->kind == STEP_CREATE ? MAX(longest, step->thread_id_length) : longest;
    }
    layout->id_length = layout->has_joins ? longest : 0;
}

static void place_locals(Layout *layout) {
    const Program *program = layout->program;
    for (RoutineId routine = 0; routine < program->routines->len; routine++) {
        layout->frame_sizes[routine] = FRAME_ID + layout->id_length;
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        layout->slots[id] =
            variable->kind == VARIABLE_LOCAL ? layout->frame_sizes[variable->routine]++ : NO_ID;
    }
}

Layout *layout_new(const Program *program) {
    Layout *layout = g_new(Layout, 1);
    guint variable_count = program->variables->len;
    *layout = (Layout){.program = program,
                       .liveness = liveness_new(program),
                       .slots = g_new(uint32_t, variable_count + 1),
                       .shared_variables = g_new(VariableId, SHARED_VARIABLES + variable_count),
                       .shared_count = SHARED_VARIABLES,
                       .frame_sizes = g_new(uint32_t, program->routines->len),
                       .live_slots = g_new0(SlotList *, program->locations->len)};
    measure_ids(layout);
    place_locals(layout);
    g_autofree uint8_t *uses = find_uses(program);
    place_shared(layout, uses, IS_READ | IS_WRITTEN);
    layout->changing_count = layout->shared_count;
    place_shared(layout, uses, IS_READ);
    return layout;
}

void layout_free(Layout *layout) {
    for (LocationId id = 0; id < layout->program->locations->len; id++) {
        g_free(layout->live_slots[id]);
    }
    g_free((void *)layout->live_slots);
    g_free(layout->frame_sizes);
    g_free(layout->shared_variables);
    g_free(layout->slots);
    liveness_free(layout->liveness);
    g_free(layout);
}

const SlotList *layout_find_live_slots(const Layout *layout, LocationId location) {
    uint32_t count = 0;
    const VariableId *locals = liveness_at(layout->liveness, location, &count);
    SlotList *list = g_malloc0(sizeof *list + (1 + layout->id_length + count) * sizeof(uint32_t));
    for (uint32_t i = 0; layout->has_joins && i <= layout->id_length; i++) {
        list->slots[list->count++] = FRAME_ID_SHAPE + i;
    }
    for (uint32_t i = 0; i < count; i++) {
        list->slots[list->count++] = layout->slots[locals[i]];
    }
    layout->live_slots[location] = list;
    return list;
}
