/* Bounds on loose cells. A cell differs from what it was last set to by the additions since, and
 * each thread's share of those lies on one stretch of its path through the stances.
 *
 * An addition to a stale value may undo others. But it moves the greatest value so far up by no
 * more than it adds, so in such a cell additions and subtractions are not set off against each
 * other. Where additions wrap, all this holds modulo a power of two. */
#include "portfolio/modular/cells/survey.h"

enum { MAX_SWEEPS = 64, MAX_GENERATIONS = 3 };

#define UNBOUNDED ((Number)1 << 62)

static Number bounded(Number amount) { return MIN(amount, UNBOUNDED); }

typedef struct {
    const GArray *bookings;
    Number sign;
    bool sets_off; /* whether amounts of the other sign count */
} Tally;

static Number weight(Tally tally, guint *next, uint32_t arc) {
    Number sum = 0;
    for (; *next < tally.bookings->len && g_array_index(tally.bookings, Booking, *next).arc == arc;
         ++*next) {
        Number amount = g_array_index(tally.bookings, Booking, *next).amount;
        amount = magnitude(amount) >= UNBOUNDED ? UNBOUNDED : tally.sign * amount;
        sum += tally.sets_off ? amount : MAX(amount, 0);
    }
    return sum;
}

/* The arcs of the routines in which something is booked, in order. */
static GArray *arcs_that_matter(const Survey *survey, const GArray *bookings) {
    g_autofree bool *books = g_new0(bool, survey->model->program->routines->len);
    for (guint i = 0; i < bookings->len; i++) {
        uint32_t arc = g_array_index(bookings, Booking, i).arc;
        books[g_array_index(survey->arcs, Arc, arc).routine] = true;
    }
    GArray *arcs = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < survey->arcs->len; i++) {
        if (books[g_array_index(survey->arcs, Arc, i).routine]) {
            g_array_append_val(arcs, i);
        }
    }
    return arcs;
}

/* Sets `most`, by routine, to the greatest sum on any stretch of a path; by Bellman and Ford. */
static void find_longest(const Survey *survey, Tally tally, Number *most) {
    g_autofree Number *sums = g_new0(Number, survey->stances->len);
    g_autoptr(GArray) arcs = arcs_that_matter(survey, tally.bookings);
    bool has_risen = true;
    for (unsigned sweep = 0; has_risen && sweep < MAX_SWEEPS; sweep++) {
        has_risen = false;
        guint next = 0;
        for (guint i = 0; i < arcs->len; i++) {
            uint32_t number = g_array_index(arcs, uint32_t, i);
            Arc arc = g_array_index(survey->arcs, Arc, number);
            Number sum = sums[arc.from] + weight(tally, &next, number);
            if (sum > sums[arc.to]) {
                sums[arc.to] = sum;
                most[arc.routine] = MAX(most[arc.routine], bounded(sum));
                has_risen = true;
            }
        }
        facts_work += arcs->len / 64;
    }
    for (RoutineId id = 0; has_risen && id < survey->model->program->routines->len; id++) {
        most[id] = UNBOUNDED;
    }
}

/* The greatest sum over all threads, if there are at most `threads` in each routine. */
static Number total(const Survey *survey, Tally tally, const Number *threads) {
    guint count = survey->model->program->routines->len;
    g_autofree Number *most = g_new0(Number, count);
    if (tally.bookings != NULL) {
        find_longest(survey, tally, most);
    }
    Number sum = 0;
    for (RoutineId id = 0; id < count; id++) {
        sum = bounded(sum + bounded(most[id] * threads[id]));
    }
    return sum;
}

/* By routine. Each generation gives sound counts if the one before does. */
static Number *count_threads(const Survey *survey) {
    const Program *program = survey->model->program;
    Number *threads = g_new(Number, program->routines->len);
    for (RoutineId id = 0; id < program->routines->len; id++) {
        threads[id] = program_routine(program, id)->is_single ? 1 : UNBOUNDED;
    }
    for (unsigned generation = 0; generation < MAX_GENERATIONS; generation++) {
        for (RoutineId id = 0; id < program->routines->len; id++) {
            if (threads[id] == UNBOUNDED) {
                Tally starts = {g_hash_table_lookup(survey->starts, program_routine(program, id)),
                                1, true};
                threads[id] = bounded((id == 0) + total(survey, starts, threads));
            }
        }
    }
    return threads;
}

static Term bound_of(const Survey *survey, const Slot *slot, const Number *threads) {
    const GArray *additions = g_hash_table_lookup(survey->additions, slot);
    Number rise = total(survey, (Tally){additions, 1, !slot->has_stale_addition}, threads);
    Number fall = total(survey, (Tally){additions, -1, !slot->has_stale_addition}, threads);
    Interval drift = {fall == UNBOUNDED ? NUMBER_MIN : -fall,
                      rise == UNBOUNDED ? NUMBER_MAX : rise};
    Interval range = interval_add(slot->stored, drift);
    if (slot->width == 0) {
        return term_within(slot->cell, range.low, range.high);
    }
    Number half = number_power_of_two(slot->width - 1);
    return interval_includes((Interval){-half, half - 1}, range)
               ? term_within(term_wrap(slot->cell, slot->width, true), range.low, range.high)
               : NULL;
}

void tallies_bound_cells(const Survey *survey) {
    g_autofree Number *threads = count_threads(survey);
    GHashTableIter slots;
    g_hash_table_iter_init(&slots, survey->heap->slots);
    for (gpointer each = NULL; g_hash_table_iter_next(&slots, NULL, &each);) {
        Slot *slot = each;
        bool is_due = slot->values == NULL && facts_work <= survey->work_limit;
        slot->bound = is_due ? bound_of(survey, slot, threads) : NULL;
    }
}
