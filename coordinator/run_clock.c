/* When a run's time is up: its limits, a question's turn, and the wait for a better proof. */
#include <math.h>

#include "coordinator/run_state.h"
#include "shared/system/process.h"

/* A limit does not cut off a counterexample's last check. */
static const double JUDGING_GRACE_S = 1;

/* Neither the clerk's reading nor its judging is cut short. */
static double turn_left_s(const Run *run) {
    double turn_s = answers_turn_s(&run->answers, run->deadline_s - run->turn_start_s);
    return run_is_searching(run) ? run->turn_start_s + turn_s - clock_s() : INFINITY;
}

static bool is_out_of_cpu(const Run *run) {
    return run->options->cpu_limit_s > 0 && run->cpu_s >= run->options->cpu_limit_s;
}

/* No limit takes a proof away; it only ends the wait for a better one. */
static double patience_left_s(const Run *run) {
    if (!run->is_proved || run_is_answered(run)) {
        return INFINITY;
    }
    double left_s = fmin(run->patience_end_s, run->deadline_s) - clock_s();
    return is_out_of_cpu(run) ? 0 : fmin(left_s, turn_left_s(run));
}

double run_keep_time(Run *run) {
    if (patience_left_s(run) <= 0) {
        run_answer(run, json_incref(run->if_proved));
    }
    bool is_turn_over = !run->is_proved && turn_left_s(run) <= 0 && clock_s() < run->deadline_s;
    if (!run_is_concluded(run) && (run_is_answered(run) || is_turn_over)) {
        run_start_next_turn(run);
    }
    double left_s = run->deadline_s + (run->claim != NULL ? JUDGING_GRACE_S : 0) - clock_s();
    bool is_late = left_s <= 0 || (run->claim == NULL && is_out_of_cpu(run));
    if (is_late && !run->is_proved && !run_is_concluded(run)) {
        run_conclude(run, run_explain_unknown(run, "timeout"));
    }
    return run_is_concluded(run)
               ? INFINITY
               : fmax(0, fmin(fmin(left_s, patience_left_s(run)), turn_left_s(run)));
}
