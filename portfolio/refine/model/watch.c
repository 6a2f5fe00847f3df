#include "portfolio/refine/model/watch.h"

bool *watched_probes(const Program *program, const Strategy *strategy) {
    bool *is_watched = g_new0(bool, program->steps->len + 1);
    uint32_t count = 0;
    for (StepId id = 0; id < program->steps->len; id++) {
        StepKind kind = program_step(program, id)->kind;
        if (kind == STEP_FAIL || kind == STEP_ACCESS) {
            is_watched[id] = count++ % MAX(strategy->part_count, 1) == strategy->part;
        }
    }
    return is_watched;
}

bool is_deadlock_watched(const Program *program, const Strategy *strategy) {
    return (program->properties & PROPERTY_NO_DEADLOCK) && strategy->part == 0;
}
