/* The first thread is alone here, so a cell holds just what was written last. */
#include "portfolio/modular/cells/survey.h"

typedef struct {
    Survey *survey;
    Stance *stance;
    Number next_fresh;
    /* Of the steps from that stance: */
    unsigned case_count;
    Stance *after;
    GArray *changes; /* Change */
    GArray *ranges;  /* Interval, one for each change */
} Opening;

static bool visit_all(Opening *opening, const Action *action, CaseVisitor visit) {
    Case way = survey_case(opening->survey, opening->stance, action);
    way.next_fresh = &opening->next_fresh;
    return case_visit_all(&way, visit, opening);
}

static bool loses_no_block(Case *way, G_GNUC_UNUSED void *context) {
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    const Model *model = way->heap->model;
    uint32_t count = 0;
    const VariableId *live = liveness_at(model->liveness, way->stance->location, &count);
    for (uint32_t i = 0; i < count; i++) {
        Term local = model_term(model, live[i]);
        Change change = {local, case_value(way, action_value(way->action, local))};
        g_array_append_vals(changes, &change, local->sort == SORT_INTEGER);
    }
    return case_changes(way, changes) && heap_is_anchored(way->heap, changes);
}

static bool is_safe(Opening *opening) {
    const Model *model = opening->survey->model;
    const Location *location = program_location(model->program, opening->stance->location);
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Action *action = &model->actions[location->first_step + i];
        if (action->step->kind == STEP_FAIL &&
            !(action->aftermath != NULL ? visit_all(opening, action->aftermath, loses_no_block)
                                        : visit_all(opening, action, checks_is_off))) {
            opening->survey->open = action->step;
            return false;
        }
    }
    return true;
}

static bool prepare_step(Case *way, void *context) {
    Opening *opening = context;
    if (opening->case_count++ > 0 || way->action->step->kind != STEP_MOVE ||
        !case_changes(way, opening->changes)) {
        return false;
    }
    opening->after = successor_of(way, opening->survey->model->liveness, false);
    for (guint i = 0; i < opening->changes->len; i++) {
        Change change = g_array_index(opening->changes, Change, i);
        Interval range = facts_range(way->facts, change.value);
        g_array_append_val(opening->ranges, range);
        successor_update_locks(way, change, opening->after);
    }
    return true;
}

/* False unless there is just one way to go, and that is a STEP_MOVE. */
static bool take_only_step(Opening *opening) {
    const Model *model = opening->survey->model;
    const Location *location = program_location(model->program, opening->stance->location);
    opening->case_count = 0;
    g_array_set_size(opening->changes, 0);
    g_array_set_size(opening->ranges, 0);
    bool is_only = true;
    for (uint32_t i = 0; is_only && i < location->step_count; i++) {
        const Action *action = &model->actions[location->first_step + i];
        is_only = step_is_probe(action->step) || visit_all(opening, action, prepare_step);
    }
    if (!is_only || opening->after == NULL) {
        g_clear_pointer(&opening->after, g_free);
        return false;
    }
    for (guint i = 0; i < opening->changes->len; i++) {
        heap_set(heap_slot(opening->survey->heap, g_array_index(opening->changes, Change, i).place),
                 g_array_index(opening->ranges, Interval, i));
    }
    g_free(opening->stance);
    opening->stance = g_steal_pointer(&opening->after);
    return true;
}

Stance *opening_run(Survey *survey) {
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(Interval));
    Opening opening = {.survey = survey,
                       .stance = successor_child(survey->model, NULL, survey->model->liveness),
                       .next_fresh = FIRST_FRESH,
                       .changes = changes,
                       .ranges = ranges};
    while (is_safe(&opening)) {
        if (!take_only_step(&opening)) {
            return opening.stance;
        }
    }
    g_free(opening.stance);
    return NULL;
}
