#include "portfolio/invariants/segment.h"

/* The number of the cell that a read is at, if cells lie `stride` apart. */
typedef struct {
    Term position;
    Number stride;
} Cursor;

static bool mentions_any(Term term, const GPtrArray *variables) {
    for (guint i = 0; i < variables->len; i++) {
        if (term_mentions(term, terms_at(variables, i))) {
            return true;
        }
    }
    return false;
}

/* False if the read does not move with a counter. */
static bool find_cursor(Term read, const GPtrArray *counters, Cursor *cursor) {
    Term index = read->arguments[1];
    cursor->stride = index->kind == TERM_SUM ? 0 : 1;
    bool is_moving = terms_have(counters, index);
    for (uint32_t i = 0; index->kind == TERM_SUM && i < index->arity; i++) {
        cursor->stride = number_gcd(cursor->stride, index->coefficients[i]);
        is_moving |= terms_have(counters, index->arguments[i]);
    }
    if (is_moving) {
        Number field = number_mod(sum_constant(index), cursor->stride);
        cursor->position = sum_divide(term_subtract(index, term_integer(field)), cursor->stride);
    }
    return is_moving;
}

static Term shifted(Term read, Cursor cursor, Term distance) {
    Term index = term_add(read->arguments[1], term_scale(cursor.stride, distance));
    return term_select(read->arguments[0], index);
}

/* A fact such as queue[back] == source[i] relates cells a fixed distance apart. */
static void add_partners(Term fact, Term any_index, const GPtrArray *counters, GPtrArray *cells) {
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    terms_add_subterms(reads, fact, TERM_SELECT);
    Cursor first;
    Cursor second;
    if (reads->len == 2 && find_cursor(terms_at(reads, 0), counters, &first) &&
        find_cursor(terms_at(reads, 1), counters, &second)) {
        terms_add(cells,
                  shifted(terms_at(reads, 0), first, term_subtract(any_index, second.position)));
        terms_add(cells,
                  shifted(terms_at(reads, 1), second, term_subtract(any_index, first.position)));
    }
}

static void add_starts(const Flow *flow, Term position, const GPtrArray *counters,
                       GPtrArray *starts) {
    for (guint i = 0; i < flow->arcs->len; i++) {
        Term start = effect_apply(flow_arc(flow, i)->effect, position);
        if (!mentions_any(start, counters)) {
            terms_add(starts, start);
        }
    }
}

/* The n of each test position < n. */
static void add_limits(const GPtrArray *facts, Term position, const GPtrArray *counters,
                       GPtrArray *limits) {
    for (guint i = 0; i < facts->len; i++) {
        Term fact = terms_at(facts, i);
        if (fact->kind == TERM_AT_MOST_ZERO) {
            Term limit = term_subtract(term_add(position, term_integer(1)), fact->arguments[0]);
            if (limit->kind == TERM_VARIABLE && !mentions_any(limit, counters)) {
                terms_add(limits, limit);
            }
        }
    }
}

static void add_ranges(Term any_index, const GPtrArray *starts, Term end, Segments *segments) {
    terms_add(segments->ends, end);
    for (guint i = 0; i < starts->len; i++) {
        Term start = terms_at(starts, i);
        if (!term_is_constant(term_subtract(end, start))) {
            terms_add(segments->ends, start);
            terms_add(segments->ranges,
                      term_and(term_at_most(start, any_index), term_less(any_index, end)));
        }
    }
}

/* The places at which the flow walks along `array`. */
static GPtrArray *positions_in(Term array, const GPtrArray *reads, const GPtrArray *counters) {
    GPtrArray *positions = g_ptr_array_new();
    for (guint i = 0; i < reads->len; i++) {
        Cursor cursor;
        if (terms_at(reads, i)->arguments[0] == array &&
            find_cursor(terms_at(reads, i), counters, &cursor)) {
            terms_add(positions, sum_without_constant(cursor.position));
        }
    }
    return positions;
}

/* A range runs from where a cursor began, or from another cursor, up to a cursor or its limit. In
 * a queue, the last cell may differ from the rest. */
static void add_ranges_of(const Flow *flow, Term any_index, const GPtrArray *positions,
                          const GPtrArray *counters, const GPtrArray *facts, Segments *segments) {
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    for (guint i = 0; i < positions->len; i++) {
        add_starts(flow, terms_at(positions, i), counters, starts);
    }
    for (guint i = 0; i < positions->len; i++) {
        Term position = terms_at(positions, i);
        add_ranges(any_index, positions, position, segments);
        add_ranges(any_index, positions, term_subtract(position, term_integer(1)), segments);
        g_autoptr(GPtrArray) ends = g_ptr_array_new();
        terms_add(ends, position);
        add_limits(facts, position, counters, ends);
        for (guint j = 0; j < ends->len; j++) {
            add_ranges(any_index, starts, terms_at(ends, j), segments);
        }
    }
}

void segments_find(const Flow *flow, Term any_index, const GPtrArray *reads,
                   const GPtrArray *counters, const GPtrArray *facts, Segments *segments) {
    for (guint i = 0; i < reads->len; i++) {
        Term read = terms_at(reads, i);
        Cursor cursor;
        if (read->arguments[0]->kind != TERM_STORE && find_cursor(read, counters, &cursor)) {
            Term cell = shifted(read, cursor, term_subtract(any_index, cursor.position));
            if (!terms_have(segments->cells, cell)) {
                terms_append(segments->cells, cell);
                g_autoptr(GPtrArray) positions = positions_in(read->arguments[0], reads, counters);
                add_ranges_of(flow, any_index, positions, counters, facts, segments);
            }
        }
    }
    for (guint i = 0; i < facts->len; i++) {
        add_partners(terms_at(facts, i), any_index, counters, segments->cells);
    }
}
