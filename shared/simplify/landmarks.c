#include "shared/simplify/landmarks.h"

typedef struct {
    Number value;
    uint32_t next; /* 1 + the index of the variable's next landmark, or 0 */
} Landmark;

struct Landmarks {
    uint32_t *first; /* by variable, as in Landmark */
    GArray *all;     /* Landmark */
};

static void add(Landmarks *landmarks, VariableId variable, Number value) {
    Landmark landmark = {value, landmarks->first[variable]};
    g_array_append_val(landmarks->all, landmark);
    landmarks->first[variable] = landmarks->all->len;
}

static bool is_logical(Term term, void *context G_GNUC_UNUSED) {
    return term->sort == SORT_BOOLEAN;
}

/* Solves `compared == 0` for its only variable, as if nothing wrapped. */
static void add_comparison(Term term, void *landmarks) {
    if (term->kind != TERM_IS_ZERO && term->kind != TERM_AT_MOST_ZERO) {
        return;
    }
    Number value = 0;
    Term compared = term->arguments[0];
    for (; compared->arity == 1; compared = compared->arguments[0]) {
        if (compared->kind == TERM_SUM) {
            if (!number_add(value, -compared->value, &value)) {
                return;
            }
            value /= compared->coefficients[0];
        }
    }
    if (compared->kind == TERM_VARIABLE && ABS(value) < NUMBER_MAX) {
        for (int shift = -1; shift <= 1; shift++) {
            add(landmarks, compared->symbol.variable, value + shift);
        }
    }
}

Landmarks *landmarks_new(const Program *program) {
    Landmarks *landmarks = g_new(Landmarks, 1);
    *landmarks = (Landmarks){g_new0(uint32_t, program->variables->len),
                             g_array_new(FALSE, FALSE, sizeof(Landmark))};
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step_is_probe(step)) {
            continue;
        }
        term_walk(step->guard, is_logical, add_comparison, landmarks);
        for (uint32_t i = 0; i < step->assignment_count; i++) {
            Term value = step->assignments[i].value;
            if (value->kind == TERM_MOD || value->kind == TERM_BIT_AND) {
                add(landmarks, step->assignments[i].variable, value->low);
                add(landmarks, step->assignments[i].variable, value->high);
            } else if (value->kind == TERM_CHOICE) {
                term_walk(value->arguments[0], is_logical, add_comparison, landmarks);
            }
        }
    }
    return landmarks;
}

void landmarks_free(Landmarks *landmarks) {
    g_free(landmarks->first);
    g_array_unref(landmarks->all);
    g_free(landmarks);
}

Interval landmarks_widen(const Landmarks *landmarks, VariableId variable, Interval old,
                         Interval grown) {
    /* Many counters never pass 0. */
    Interval next = {grown.low >= 0 ? 0 : NUMBER_MIN, NUMBER_MAX};
    for (uint32_t link = landmarks->first[variable]; link != 0;) {
        const Landmark *landmark = &g_array_index(landmarks->all, Landmark, link - 1);
        next.low = landmark->value <= grown.low ? MAX(next.low, landmark->value) : next.low;
        next.high = landmark->value >= grown.high ? MIN(next.high, landmark->value) : next.high;
        link = landmark->next;
    }
    return (Interval){grown.low < old.low ? next.low : grown.low,
                      grown.high > old.high ? next.high : grown.high};
}
