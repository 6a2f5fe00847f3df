/* A *tally* is a shared integer that steps outside loops raise or lower by constants, and that
 * nothing else writes. Each thread takes such a step at most once, so if the creates are outside
 * loops too, all changes together are bounded. Intervals alone would let it grow to an overflow. */
#include "shared/program/queries.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"
#include "shared/term/interval.h"

/* Counts stop at MANY, which stands for any number. */
enum { MANY = 1 << 20, NOT_COUNTED = -1 };

static int count_threads(const Program *program, RoutineId routine, int *threads);

/* At most how often a run takes the step. */
static int count_passes(const Program *program, const Step *step, int *threads) {
    const Location *from = program_location(program, step->from);
    return from->is_in_loop ? MANY : count_threads(program, from->routine, threads);
}

/* A routine that starts itself finds MANY while it is being counted. */
static int count_threads(const Program *program, RoutineId routine, int *threads) {
    if (threads[routine] == NOT_COUNTED) {
        threads[routine] = MANY;
        int count = routine == 0;
        for (StepId id = 0; count < MANY && id < program->steps->len; id++) {
            const Step *step = program_step(program, id);
            if (step->kind == STEP_CREATE && step->started == routine) {
                count += count_passes(program, step, threads);
            }
        }
        threads[routine] = MIN(count, MANY);
    }
    return threads[routine];
}

/* How far up and down this many passes can move the variable by assigning it `value`. */
static Interval reach_of(Term variable, Term value, int passes) {
    Term change = value == NULL ? NULL : term_subtract(value, variable);
    if (passes == MANY || change == NULL || !term_is_constant(change)) {
        return interval_everything();
    }
    return interval_scale(passes, interval_hull(interval_point(0), interval_point(change->value)));
}

static Interval start_of(const Variable *variable) {
    return variable->kind == VARIABLE_SHARED && variable->sort == SORT_INTEGER &&
                   variable->initial != NULL && term_is_constant(variable->initial)
               ? interval_point(variable->initial->value)
               : interval_everything();
}

void bound_tallies(Program *program) {
    if ((program->properties & PROPERTY_NO_OVERFLOW) == 0) {
        return;
    }
    g_autofree int *threads = g_new(int, program->routines->len);
    for (RoutineId id = 0; id < program->routines->len; id++) {
        threads[id] = program_routine(program, id)->is_single ? 1 : NOT_COUNTED;
    }
    g_autofree Interval *ranges = g_new(Interval, program->variables->len);
    for (VariableId id = 0; id < program->variables->len; id++) {
        ranges[id] = start_of(program_variable(program, id));
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        for (uint32_t i = 0; i < step->write_count; i++) {
            VariableId written = step->writes[i];
            if (!interval_is_everything(ranges[written])) {
                Interval reach =
                    reach_of(program_term(program, written), step_value_for(step, written),
                             count_passes(program, step, threads));
                ranges[written] = interval_add(ranges[written], reach);
            }
        }
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        Variable *variable = program_variable(program, id);
        variable->low = MAX(variable->low, ranges[id].low);
        variable->high = MIN(variable->high, ranges[id].high);
    }
}
