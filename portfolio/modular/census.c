/* How many threads stand where. Each location of a short routine gets a ghost that counts them, and
 * the invariants relate those ghosts to the program's own counters. */
#include "portfolio/modular/analysis.h"

enum { MAX_COUNTED_LOCATIONS = 10 };

static bool is_counted(const Program *program, RoutineId routine) {
    unsigned size = 0;
    for (LocationId id = 0; id < program->locations->len; id++) {
        size += program_location(program, id)->routine == routine;
    }
    return routine != 0 && !program_routine(program, routine)->is_single &&
           size <= MAX_COUNTED_LOCATIONS;
}

static Term add_count(Model *model, const char *name) {
    Term count = model_add_counter(model, name, VARIABLE_SHARED, SORT_INTEGER);
    g_array_index(model->variables, Variable, count->symbol.variable).low = 0;
    return count;
}

static void change_count(const Model *model, Action *action, Term count, Number change) {
    guint place = 0;
    if (g_ptr_array_find(action->targets, count, &place)) {
        action->values->pdata[place] =
            (gpointer)term_add(action->values->pdata[place], term_integer(change));
    } else {
        model_add_assignment(model, action, count, term_add(count, term_integer(change)));
    }
}

static void count_routine(Analysis *analysis, RoutineId routine) {
    const Program *program = analysis->program;
    Model *model = analysis->model;
    Term started = add_count(model, "threads started");
    for (LocationId id = 0; id < program->locations->len; id++) {
        if (program_location(program, id)->routine == routine) {
            analysis->census[id] = add_count(model, "threads here");
            g_ptr_array_add(model->goals,
                            (gpointer)term_at_most(analysis->census[id], term_integer(0)));
        }
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        Action *action = &model->actions[id];
        const Step *step = action->step;
        if (step->kind == STEP_CREATE && step->started == routine) {
            change_count(model, action, started, 1);
            change_count(model, action, analysis->census[program_routine(program, routine)->entry],
                         1);
        }
        if (program_location(program, step->from)->routine != routine) {
            continue;
        }
        action->shared_mask |= analysis->census[step->from]->variable_mask;
        if (!step_is_probe(step) && step->to != step->from) {
            change_count(model, action, analysis->census[step->from], -1);
            change_count(model, action, analysis->census[step->to], 1);
        }
    }
}

bool census_prepare(Analysis *analysis) {
    bool counts = false;
    for (RoutineId id = 0; id < analysis->program->routines->len; id++) {
        if (is_counted(analysis->program, id)) {
            count_routine(analysis, id);
            counts = true;
        }
    }
    return counts;
}

void census_assume_presence(const Analysis *analysis, State *state, LocationId location) {
    if (analysis->census[location] != NULL) {
        facts_bound(state->facts, analysis->census[location], (Interval){1, NUMBER_MAX});
    }
}

/* A thread that is joined still counts where it finished. */
void census_assume_solitude(const Analysis *analysis, State *state) {
    for (LocationId id = 0; id < analysis->program->locations->len; id++) {
        if (analysis->census[id] != NULL &&
            program_location(analysis->program, id)->kind != LOCATION_FINISHED) {
            facts_bound(state->facts, analysis->census[id], interval_point(0));
        }
    }
}
