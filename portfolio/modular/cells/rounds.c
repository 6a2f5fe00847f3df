/* Follows every thread through all its stances, until no cell gets another value. */
#include "portfolio/modular/cells/survey.h"

typedef struct {
    Survey *survey;
    const Liveness *liveness;
    uint32_t number; /* of the stance that is being followed */
} Round;

static uint32_t number_of(Survey *survey, const Stance *stance) {
    GBytes *bytes = g_bytes_new(stance, stance_size(stance->count));
    gpointer number = GUINT_TO_POINTER(survey->stances->len);
    if (g_hash_table_lookup_extended(survey->numbers, bytes, NULL, &number)) {
        g_bytes_unref(bytes);
        return GPOINTER_TO_UINT(number);
    }
    g_hash_table_insert(survey->numbers, bytes, GUINT_TO_POINTER(survey->stances->len));
    g_ptr_array_add(survey->stances, bytes);
    return survey->stances->len - 1;
}

/* On the arc that is added next. */
static void book(const Survey *survey, GHashTable *accounts, const void *account, Number amount) {
    if (!g_hash_table_contains(accounts, account)) {
        g_hash_table_insert(accounts, (gpointer)account,
                            g_array_new(FALSE, FALSE, sizeof(Booking)));
    }
    Booking booking = {survey->arcs->len, amount};
    g_array_append_val((GArray *)g_hash_table_lookup(accounts, account), booking);
}

static Term unwrapped(Term term, unsigned *width) {
    for (; term->kind == TERM_WRAP; term = term->arguments[0]) {
        *width = *width == 0 ? term->width : MIN(*width, term->width);
    }
    return term;
}

/* Books the value if it is one that the cell has or had, plus a constant. */
static bool book_addition(const Survey *survey, const Case *way, Slot *slot, Term value) {
    unsigned width = slot->width;
    Linear sum = linear_of(unwrapped(value, &width));
    Term read = sum.form == NULL || sum.factor != 1 ? NULL : unwrapped(sum.form, &width);
    if (read == NULL || (read != slot->cell && stance_local(way->stance, read) != slot->cell)) {
        return false;
    }
    slot->width = width;
    slot->has_stale_addition |= read != slot->cell;
    book(survey, survey->additions, slot, sum.constant);
    return true;
}

/* Whether the value that a step assigns is something plus a constant, and no scaled offset. */
static bool looks_like_counting(Term value) {
    switch (value->kind) {
    case TERM_WRAP: return looks_like_counting(value->arguments[0]);
    case TERM_STORE: return looks_like_counting(value->arguments[2]);
    case TERM_CHOICE:
        return looks_like_counting(value->arguments[1]) || looks_like_counting(value->arguments[2]);
    default: return value->kind == TERM_SUM && magnitude(linear_of(value).factor) == 1;
    }
}

/* A counter is let loose at once, since its values would come one in each round. The next round
 * then takes this step again, and sees what is added. */
static void publish(const Survey *survey, const Case *way, Change change) {
    Slot *slot = heap_slot(survey->heap, change.place);
    if (slot->values != NULL &&
        looks_like_counting(action_value(way->action, cell_array(change.place))) &&
        !g_ptr_array_find(slot->values, change.value, NULL)) {
        heap_loosen(survey->heap, slot);
    } else if (slot->values != NULL || !book_addition(survey, way, slot, change.value)) {
        heap_add(survey->heap, slot, facts_range(way->facts, change.value));
    }
}

static bool follow_step(Case *way, void *context) {
    const Round *round = context;
    Survey *survey = round->survey;
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    if (!case_changes(way, changes)) {
        return false;
    }
    const Step *step = way->action->step;
    if (step->kind == STEP_CREATE) {
        g_autofree Stance *child = successor_child(survey->model, way, round->liveness);
        number_of(survey, child);
        book(survey, survey->starts, program_routine(survey->model->program, step->started), 1);
    }
    g_autofree Stance *after = successor_of(way, round->liveness, true);
    for (guint i = 0; i < changes->len; i++) {
        Change change = g_array_index(changes, Change, i);
        heap_slot(survey->heap, change.place)->is_freed_by_others |=
            successor_update_locks(way, change, after);
        publish(survey, way, change);
    }
    Arc arc = {round->number, number_of(survey, after),
               program_location(survey->model->program, step->from)->routine};
    g_array_append_val(survey->arcs, arc);
    return true;
}

/* A valid-memtrack probe asks about the state after its assignments, so the pointers and blocks
 * that it sets count as set. */
static bool follow_aftermath(Case *way, G_GNUC_UNUSED void *context) {
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    bool is_known = case_changes(way, changes);
    for (guint i = 0; i < changes->len; i++) {
        Change change = g_array_index(changes, Change, i);
        if (model_variable(way->heap->model, cell_array(change.place))->role != ROLE_NONE) {
            heap_add(way->heap, heap_slot(way->heap, change.place),
                     facts_range(way->facts, change.value));
        }
    }
    return is_known;
}

static bool follow_stance(Round *round) {
    Survey *survey = round->survey;
    const Stance *stance = survey_stance(survey, round->number);
    const Location *location = program_location(survey->model->program, stance->location);
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Action *action = &survey->model->actions[location->first_step + i];
        bool is_probe = step_is_probe(action->step);
        Case way = survey_case(survey, stance, is_probe ? action->aftermath : action);
        if (way.action != NULL &&
            !case_visit_all(&way, is_probe ? follow_aftermath : follow_step, round)) {
            survey->open = action->step;
            return false;
        }
    }
    return true;
}

bool rounds_run(Survey *survey, const Stance *first) {
    Liveness *liveness = liveness_new_without_roles(survey->model->program);
    bool goes_on = true;
    do {
        survey->heap->has_grown = false;
        g_hash_table_remove_all(survey->numbers);
        g_hash_table_remove_all(survey->additions);
        g_hash_table_remove_all(survey->starts);
        g_ptr_array_set_size(survey->stances, 0);
        g_array_set_size(survey->arcs, 0);
        Round round = {survey, liveness, number_of(survey, first)};
        for (; goes_on && round.number < survey->stances->len; round.number++) {
            goes_on = follow_stance(&round);
        }
        g_debug("a round by cells: %u stances", survey->stances->len);
    } while (goes_on && survey->heap->has_grown);
    liveness_free(liveness);
    return goes_on;
}
