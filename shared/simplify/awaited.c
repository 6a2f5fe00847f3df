#include "shared/simplify/awaited.h"

LocationId *find_awaited(const Program *program, const Overlap *overlap) {
    g_autofree LocationId *ends = g_new0(LocationId, program->routines->len);
    g_autofree uint32_t *end_counts = g_new0(uint32_t, program->routines->len);
    for (LocationId id = 0; id < program->locations->len; id++) {
        const Location *location = program_location(program, id);
        if (location->kind == LOCATION_FINISHED) {
            ends[location->routine] = id;
            end_counts[location->routine]++;
        }
    }
    LocationId *awaited = ids_new(program->locations->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *join = program_step(program, id);
        StepId create = join->kind == STEP_JOIN ? overlap_joined(overlap, join) : NO_ID;
        if (create != NO_ID && end_counts[program_step(program, create)->started] == 1) {
            awaited[join->from] = ends[program_step(program, create)->started];
        }
    }
    return awaited;
}
