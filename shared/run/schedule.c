#include "shared/run/schedule.h"

#include <assert.h>

Schedule *schedule_new(void) {
    Schedule *schedule = g_new0(Schedule, 1);
    schedule->initial = g_array_new(FALSE, FALSE, sizeof(Binding));
    schedule->moves = g_array_new(FALSE, FALSE, sizeof(Move));
    schedule->inputs = g_array_new(FALSE, FALSE, sizeof(Binding));
    schedule->trap = g_array_new(FALSE, TRUE, sizeof(Snare));
    schedule->rewrites = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    return schedule;
}

void schedule_free(Schedule *schedule) {
    if (schedule != NULL) {
        g_array_unref(schedule->initial);
        g_array_unref(schedule->moves);
        g_array_unref(schedule->inputs);
        g_array_unref(schedule->trap);
        g_array_unref(schedule->rewrites);
        g_free(schedule);
    }
}

void schedule_bind_initial(Schedule *schedule, VariableId variable, ThreadName owner, Term value) {
    Binding binding = {variable, owner, value, NULL};
    g_array_append_val(schedule->initial, binding);
}

void schedule_add_move(Schedule *schedule, ThreadName thread, StepId step, ThreadName joined) {
    Move move = {thread, step, joined, schedule->inputs->len, 0};
    g_array_append_val(schedule->moves, move);
}

void schedule_bind_input(Schedule *schedule, VariableId input, Term value) {
    assert(schedule->moves->len > 0);
    Binding binding = {input, THREAD_NONE, value, NULL};
    g_array_append_val(schedule->inputs, binding);
    g_array_index(schedule->moves, Move, schedule->moves->len - 1).input_count++;
}
