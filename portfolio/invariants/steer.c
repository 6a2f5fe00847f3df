/* Choosing the open values of a Sample so that a guard holds. */
#include "portfolio/invariants/sample_state.h"
#include "shared/run/operation.h"

enum {
    MAX_TRIES = 8,         /* to make one guard true */
    MAX_STEERED_DEPTH = 9, /* of a formula whose parts are made true one by one */
    MAX_OVERSHOOT = 6,     /* of a value that is aimed past a bound */
};

/* Moves `value` to where the comparison holds, as if its sum were linear in that value. */
static void aim(Sample *sample, Term comparison, SampleValue *value) {
    Number start = value->number;
    Number miss = sample_number(sample, comparison->arguments[0]);
    value->number++;
    sample_forget_evaluations(sample);
    Number slope = sample_number(sample, comparison->arguments[0]) - miss;
    if (comparison->kind == TERM_AT_MOST_ZERO) {
        miss += g_rand_int_range(sample->random, 0, MAX_OVERSHOOT);
    }
    value->number = slope == 0 ? start : sample_clamp(value, start - miss / slope);
    sample_forget_evaluations(sample);
}

/* The open value that a summand only passes on; or NULL. */
static SampleValue *open_summand(Sample *sample, Term atom) {
    bool is_unwrapped = atom->kind == TERM_WRAP;
    Term read = is_unwrapped ? atom->arguments[0] : atom;
    if (read->kind != TERM_VARIABLE && read->kind != TERM_SELECT) {
        return NULL;
    }
    SampleValue *value = sample_refer(sample, read);
    bool is_plain =
        !is_unwrapped || interval_includes((Interval){atom->low, atom->high}, value->range);
    return value->is_open && is_plain ? value : NULL;
}

/* Makes a comparison hold by narrowing one open value, for choice one that it bounds from below. */
static bool narrow(Sample *sample, Term comparison) {
    Term sum = comparison->arguments[0];
    SampleValue *value = NULL;
    Term chosen = NULL;
    Number factor = 0;
    for (uint32_t i = 0; i < (sum->kind == TERM_SUM ? sum->arity : 1) && factor >= 0; i++) {
        Term atom = sum->kind == TERM_SUM ? sum->arguments[i] : sum;
        Number coefficient = sum->kind == TERM_SUM ? sum->coefficients[i] : 1;
        SampleValue *open = ABS(coefficient) == 1 ? open_summand(sample, atom) : NULL;
        if (open != NULL) {
            value = open;
            chosen = atom;
            factor = coefficient;
        }
    }
    Number rest = sum_constant(sum);
    for (uint32_t i = 0; value != NULL && sum->kind == TERM_SUM && i < sum->arity; i++) {
        Number summand = sum->arguments[i] == chosen ? 0 : sample_number(sample, sum->arguments[i]);
        sample->has_failed |= !operation_add_summand(sum, i, summand, &rest);
    }
    if (value == NULL || !value->is_open || sample->has_failed) {
        return false;
    }
    Interval allowed = interval_point(-factor * rest);
    if (comparison->kind == TERM_AT_MOST_ZERO) {
        allowed = factor > 0 ? (Interval){NUMBER_MIN, -rest} : (Interval){rest, NUMBER_MAX};
    }
    allowed = interval_meet(allowed, value->range);
    if (!interval_is_empty(allowed)) {
        g_array_append_vals(sample->narrowings, &(Narrowing){value, value->range}, 1);
        value->range = allowed;
    }
    return !interval_is_empty(allowed);
}

void steer_undo_from(Sample *sample, guint first) {
    for (guint i = sample->narrowings->len; i-- > first;) {
        Narrowing narrowing = g_array_index(sample->narrowings, Narrowing, i);
        narrowing.value->range = narrowing.before;
    }
    g_array_set_size(sample->narrowings, first);
}

static bool satisfy_all(Sample *sample, Term conjunction) {
    bool holds = true;
    for (uint32_t i = 0; holds && i < conjunction->arity; i++) {
        holds = steer_satisfy(sample, conjunction->arguments[i]);
    }
    return holds;
}

static bool satisfy_any(Sample *sample, Term disjunction) {
    guint drawn = sample->drawn->len;
    guint narrowed = sample->narrowings->len;
    uint32_t start = (uint32_t)g_rand_int_range(sample->random, 0, (gint)disjunction->arity);
    for (uint32_t i = 0; i < disjunction->arity; i++) {
        if (steer_satisfy(sample, disjunction->arguments[(start + i) % disjunction->arity])) {
            return true;
        }
        steer_undo_from(sample, narrowed);
        sample_reopen_from(sample, drawn);
    }
    return false;
}

bool steer_satisfy(Sample *sample, Term guard) {
    if (guard->depth <= MAX_STEERED_DEPTH && (guard->kind == TERM_AND || guard->kind == TERM_OR)) {
        return (guard->kind == TERM_AND ? satisfy_all : satisfy_any)(sample, guard);
    }
    guint first = sample->drawn->len;
    bool is_comparison = guard->kind == TERM_IS_ZERO || guard->kind == TERM_AT_MOST_ZERO;
    if (is_comparison && narrow(sample, guard)) {
        return true;
    }
    for (unsigned i = 0; i < MAX_TRIES && !sample_number(sample, guard); i++) {
        if (sample->drawn->len == first) {
            return false;
        }
        if (i % 2 == 0 && is_comparison) {
            aim(sample, guard, sample->drawn->pdata[sample->drawn->len - 1]);
        } else {
            sample_reopen_from(sample, first);
        }
    }
    return sample_number(sample, guard);
}
