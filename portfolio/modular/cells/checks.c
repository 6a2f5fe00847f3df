/* The probes of all stances, once the rounds have ended. */
#include "portfolio/modular/cells/survey.h"
#include "shared/program/overlap.h"

enum { PROOF_DEPTH = 6 };

/* An access that a thread may be about to make; its terms are constants. */
typedef struct {
    const Stance *stance;
    const Step *step;
    Access access;
} Attempt;

bool checks_is_off(Case *way, G_GNUC_UNUSED void *unused) {
    return facts_are_refuted(way->facts, UINT64_MAX, PROOF_DEPTH);
}

static bool note_attempt(Case *way, void *attempts) {
    Attempt attempt = {way->stance, way->action->step, way->action->access};
    Term *parts[] = {&attempt.access.object, &attempt.access.offset, &attempt.access.size};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        *parts[i] = case_value(way, *parts[i]);
        if (!term_is_constant(*parts[i])) {
            return false;
        }
    }
    g_array_append_val((GArray *)attempts, attempt);
    return true;
}

static bool share_lock(Heap *heap, const Stance *first, const Stance *second) {
    for (unsigned i = 0; i < MAX_HELD * MAX_HELD; i++) {
        Term lock = first->held[i / MAX_HELD];
        if (lock != NULL && lock == second->held[i % MAX_HELD] &&
            !heap_slot(heap, lock)->is_freed_by_others) {
            return true;
        }
    }
    return false;
}

static int compare_objects(const void *left, const void *right) {
    Number first = ((const Attempt *)left)->access.object->value;
    Number second = ((const Attempt *)right)->access.object->value;
    return (first > second) - (first < second);
}

static bool is_free_of_races(Survey *survey, GArray *attempts) {
    g_autoptr(Overlap) overlap = overlap_new(survey->model->program);
    g_array_sort(attempts, compare_objects);
    const Attempt *all = (const Attempt *)attempts->data;
    for (guint i = 0; i < attempts->len; i++) {
        for (guint j = i; j < attempts->len && compare_objects(&all[i], &all[j]) == 0; j++) {
            if (++facts_work > survey->work_limit ||
                (overlap_is_possible(overlap, all[i].step->from, all[j].step->from) &&
                 !share_lock(survey->heap, all[i].stance, all[j].stance) &&
                 !term_is_false(access_conflict(&all[i].access, &all[j].access)))) {
                survey->open = all[i].step;
                return false;
            }
        }
    }
    return true;
}

bool checks_pass(Survey *survey) {
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(Attempt));
    g_autoptr(GArray) no_changes = g_array_new(FALSE, FALSE, sizeof(Change));
    bool is_anchored = heap_is_anchored(survey->heap, no_changes);
    for (uint32_t number = 0; number < survey->stances->len; number++) {
        const Stance *stance = survey_stance(survey, number);
        const Location *location = program_location(survey->model->program, stance->location);
        for (uint32_t i = 0; i < location->step_count; i++) {
            const Action *action = &survey->model->actions[location->first_step + i];
            StepKind kind = action->step->kind;
            bool is_due =
                kind == STEP_ACCESS || (kind == STEP_FAIL && !(action->aftermath && is_anchored));
            Case way = survey_case(survey, stance, action);
            if (is_due &&
                !case_visit_all(&way, kind == STEP_FAIL ? checks_is_off : note_attempt, attempts)) {
                survey->open = action->step;
                return false;
            }
        }
    }
    return is_free_of_races(survey, attempts);
}
