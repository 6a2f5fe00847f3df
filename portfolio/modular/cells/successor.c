/* The stance that a case of a step leads to. */
#include "portfolio/modular/cells/survey.h"

static Stance *stance_new(const Liveness *liveness, LocationId location, const VariableId **live,
                          uint32_t *count) {
    *live = liveness_at(liveness, location, count);
    Stance *stance = g_malloc0(stance_size(*count));
    stance->location = location;
    return stance;
}

static bool is_followed(const Model *model, VariableId local) {
    return model->is_relevant[local] && model_term(model, local)->sort == SORT_INTEGER;
}

/* What to note of a local that gets this value of the case; true is nothing. */
static Term describe(const Case *way, Term local, Term value, bool keeps_sources) {
    Term earlier = stance_local(way->stance, value);
    Term source = earlier != NULL ? earlier : value;
    if (term_is_constant(value) || (keeps_sources && heap_slot(way->heap, source) != NULL)) {
        return source;
    }
    Interval range = facts_range(way->facts, value);
    return interval_is_point(range) ? term_integer(range.low)
                                    : term_within(local, range.low, range.high);
}

static void note(Stance *stance, Term local, Term description) {
    if (description != NULL && description->sort == SORT_BOOLEAN && term_is_constant(description)) {
        description = NULL;
    }
    if (description != NULL) {
        stance->locals[stance->count++] = (Change){local, description};
    }
}

Stance *successor_of(const Case *way, const Liveness *liveness, bool keeps_sources) {
    const Model *model = way->heap->model;
    const VariableId *live = NULL;
    uint32_t count = 0;
    Stance *after = stance_new(liveness, way->action->step->to, &live, &count);
    for (unsigned i = 0; i < MAX_HELD; i++) {
        after->held[i] = way->stance->held[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        Term local = model_term(model, live[i]);
        if (is_followed(model, live[i])) {
            Term value = case_value(way, action_value(way->action, local));
            note(after, local, describe(way, local, value, keeps_sources));
        }
    }
    return after;
}

/* NULL unless the local is a parameter whose argument is followed. */
static Term argument_for(const Case *create, const Routine *routine, VariableId local) {
    for (uint32_t i = 0; create != NULL && i < routine->parameter_count; i++) {
        if (routine->parameters[i] == local) {
            return create->action->arguments->pdata[i];
        }
    }
    return NULL;
}

Stance *successor_child(const Model *model, const Case *create, const Liveness *liveness) {
    const Routine *routine =
        program_routine(model->program, create == NULL ? 0 : create->action->step->started);
    const VariableId *live = NULL;
    uint32_t count = 0;
    Stance *child = stance_new(liveness, routine->entry, &live, &count);
    for (uint32_t i = 0; i < count; i++) {
        Term local = model_term(model, live[i]);
        Term argument = argument_for(create, routine, live[i]);
        if (is_followed(model, live[i]) && argument != NULL) {
            note(child, local, describe(create, local, case_value(create, argument), false));
        } else if (is_followed(model, live[i]) && model_reads_start(model, live[i])) {
            note(child, local, model_variable(model, local)->initial);
        }
    }
    return child;
}

static Term *place_among_held(Stance *stance, Term cell) {
    for (unsigned i = 0; i < MAX_HELD; i++) {
        if (stance->held[i] == cell) {
            return &stance->held[i];
        }
    }
    return NULL;
}

/* A thread holds a cell from the step that finds it 0 and leaves it otherwise, up to one that may
 * leave it 0. Unless some other thread frees it, no other can find it 0 meanwhile. */
bool successor_update_locks(const Case *way, Change change, Stance *after) {
    bool was_free = case_value(way, change.place) == term_integer(0);
    bool may_be_freed = interval_contains(facts_range(way->facts, change.value), 0);
    Term *held = place_among_held(after, change.place);
    Term *room = place_among_held(after, NULL);
    if (held != NULL && may_be_freed) {
        *held = NULL;
    } else if (held == NULL && was_free && !may_be_freed && room != NULL) {
        *room = change.place;
    }
    return held == NULL && may_be_freed && !was_free;
}
