#include "shared/simplify/valuation.h"

#include "shared/simplify/edit.h"

/* How far an assumption is followed into a term, and how long a sum is solved for its parts. */
enum { MAX_DESCENT = 6, MAX_SUMMANDS = 6 };

/* A field holds only while its stamp is the valuation's. */
typedef struct {
    Interval range, assumed;
    Term simpler;
    uint32_t range_stamp, assumed_stamp, simpler_stamp;
} Memo;

/* What was assumed of a term before. */
typedef struct {
    Term term;
    Interval assumed;
    uint32_t assumed_stamp;
} Change;

struct Valuation {
    RangeReader read;
    const void *context;
    GArray *memos;        /* Memo, by term */
    uint32_t stamp;       /* changes with each assumption */
    uint32_t reset_stamp; /* of the assumptions */
    bool is_contradictory;
    GArray *changes;  /* Change: since the reset */
    GArray *ranges;   /* Interval: scratch */
    GPtrArray *terms; /* scratch */
};

static const Interval EITHER = {0, 1};

Valuation *valuation_new(RangeReader read, const void *context) {
    Valuation *valuation = g_new(Valuation, 1);
    *valuation = (Valuation){.read = read,
                             .context = context,
                             .memos = g_array_new(FALSE, TRUE, sizeof(Memo)),
                             .changes = g_array_new(FALSE, FALSE, sizeof(Change)),
                             .ranges = g_array_new(FALSE, FALSE, sizeof(Interval)),
                             .terms = g_ptr_array_new()};
    valuation_reset(valuation);
    return valuation;
}

void valuation_free(Valuation *valuation) {
    g_array_unref(valuation->memos);
    g_array_unref(valuation->changes);
    g_array_unref(valuation->ranges);
    g_ptr_array_unref(valuation->terms);
    g_free(valuation);
}

void valuation_reset(Valuation *valuation) {
    valuation->reset_stamp = ++valuation->stamp;
    valuation->is_contradictory = false;
    g_array_set_size(valuation->changes, 0);
}

/* Only a term that is newer than all before it moves the memos, and its parts are older. */
static Memo *memo_of(Valuation *valuation, Term term) {
    if (term->id >= valuation->memos->len) {
        g_array_set_size(valuation->memos, term_count());
    }
    return &g_array_index(valuation->memos, Memo, term->id);
}

static Interval truth(bool must_hold, bool may_hold) { return (Interval){must_hold, may_hold}; }

static Interval bound_junction(Term term, const Interval *members) {
    Interval range = members[0];
    for (uint32_t i = 1; i < term->arity; i++) {
        range = term->kind == TERM_AND
                    ? truth(range.low && members[i].low, range.high && members[i].high)
                    : truth(range.low || members[i].low, range.high || members[i].high);
    }
    return range;
}

/* Exact if its arguments are known. */
static Interval bound_arithmetic(Term term, const Interval *arguments) {
    Interval last = arguments[term->arity - 1];
    if (interval_is_point(arguments[0]) && interval_is_point(last)) {
        Term constants[] = {term_integer(arguments[0].low), term_integer(last.low)};
        Term folded = term_rebuild(term, constants);
        return (Interval){folded->low, folded->high};
    }
    return interval_of_operation(term, arguments);
}

static Interval bound(Term term, const Interval *arguments) {
    const Interval *first = arguments;
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_SUM: return interval_of_operation(term, arguments);
    case TERM_IS_ZERO:
        return truth(first->low == 0 && first->high == 0, interval_contains(*first, 0));
    case TERM_AT_MOST_ZERO: return truth(first->high <= 0, first->low <= 0);
    case TERM_SAME:
        return interval_is_point(arguments[0]) && interval_is_point(arguments[1])
                   ? interval_point(arguments[0].low == arguments[1].low)
                   : EITHER;
    case TERM_NOT: return truth(!first->high, !first->low);
    case TERM_AND:
    case TERM_OR: return bound_junction(term, arguments);
    case TERM_CHOICE:
        return interval_is_point(*first) ? arguments[first->low ? 1 : 2]
                                         : interval_hull(arguments[1], arguments[2]);
    case TERM_STORE: return interval_hull(arguments[0], arguments[2]);
    case TERM_SELECT:
    case TERM_FILLED: return *first;
    default: return bound_arithmetic(term, arguments);
    }
}

static bool lacks_range(Term term, void *context) {
    Valuation *valuation = context;
    return memo_of(valuation, term)->range_stamp != valuation->stamp;
}

static void find_range(Term term, void *context) {
    Valuation *valuation = context;
    Memo *memo = memo_of(valuation, term);
    if (term->kind == TERM_VARIABLE) {
        memo->range = valuation->read(term->symbol.variable, valuation->context);
    } else {
        if (valuation->ranges->len <= term->arity) {
            g_array_set_size(valuation->ranges, term->arity + 1);
        }
        Interval *arguments = &g_array_index(valuation->ranges, Interval, 0);
        for (uint32_t i = 0; i < term->arity; i++) {
            arguments[i] = memo_of(valuation, term->arguments[i])->range;
        }
        memo->range = bound(term, arguments);
    }
    if (memo->assumed_stamp == valuation->reset_stamp) {
        Interval both = interval_meet(memo->range, memo->assumed);
        valuation->is_contradictory |= interval_is_empty(both);
        memo->range = interval_is_empty(both) ? memo->assumed : both;
    }
    memo->range_stamp = valuation->stamp;
}

Interval valuation_range(Valuation *valuation, Term term) {
    if (term_is_constant(term)) {
        return interval_point(term->value);
    }
    if (lacks_range(term, valuation) && term->arity == 0) {
        find_range(term, valuation);
    } else if (lacks_range(term, valuation)) {
        term_walk(term, lacks_range, find_range, valuation);
    }
    return memo_of(valuation, term)->range;
}

static void confine(Valuation *valuation, Term term, Interval range, unsigned descent);

/* The integers that `factor` scales into `range`. */
static Interval divide(Interval range, Number factor) {
    range = factor < 0 ? interval_scale(-1, range) : range;
    return (Interval){range.low == NUMBER_MIN ? NUMBER_MIN : -number_div(-range.low, ABS(factor)),
                      range.high == NUMBER_MAX ? NUMBER_MAX : number_div(range.high, ABS(factor))};
}

static void confine_summands(Valuation *valuation, Term sum, Interval range, unsigned descent) {
    for (uint32_t i = 0; i < sum->arity && sum->arity <= MAX_SUMMANDS; i++) {
        Interval rest = interval_point(sum->value);
        for (uint32_t j = 0; j < sum->arity; j++) {
            Interval other = valuation_range(valuation, sum->arguments[j]);
            rest = j == i ? rest : interval_add(rest, interval_scale(sum->coefficients[j], other));
        }
        Interval share = interval_add(range, interval_scale(-1, rest));
        confine(valuation, sum->arguments[i], divide(share, sum->coefficients[i]), descent);
    }
}

/* All members have the value; or, if any one is enough, the only one that can. */
static void confine_members(Valuation *valuation, Term junction, bool value, unsigned descent) {
    uint32_t able = 0;
    for (uint32_t i = 0; i < junction->arity; i++) {
        able += interval_contains(valuation_range(valuation, junction->arguments[i]), value);
    }
    bool takes_all = value == (junction->kind == TERM_AND);
    for (uint32_t i = 0; i < junction->arity && (takes_all || able == 1); i++) {
        Term member = junction->arguments[i];
        if (takes_all || interval_contains(valuation_range(valuation, member), value)) {
            confine(valuation, member, interval_point(value), descent);
        }
    }
}

/* What the first argument of a term in this range must be. */
static Interval first_argument_for(Valuation *valuation, Term term, Interval range) {
    Interval argument = valuation_range(valuation, term->arguments[0]);
    switch (term->kind) {
    case TERM_NOT: return interval_point(!range.low);
    case TERM_AT_MOST_ZERO:
        return range.low ? (Interval){NUMBER_MIN, 0} : (Interval){1, NUMBER_MAX};
    case TERM_IS_ZERO:
        return range.low ? interval_point(0)
                         : (Interval){argument.low + (argument.low == 0),
                                      argument.high - (argument.high == 0)};
    case TERM_WRAP:
        return interval_includes((Interval){term->low, term->high}, argument) ? range : argument;
    default: return argument;
    }
}

static void confine(Valuation *valuation, Term term, Interval range, unsigned descent) {
    Interval known = valuation_range(valuation, term);
    if (interval_includes(range, known) || valuation->is_contradictory) {
        return;
    }
    range = interval_meet(range, known);
    if (interval_is_empty(range)) {
        valuation->is_contradictory = true;
        return;
    }
    Memo *memo = memo_of(valuation, term);
    g_array_append_vals(valuation->changes, &(Change){term, memo->assumed, memo->assumed_stamp}, 1);
    memo->range = memo->assumed = range;
    memo->assumed_stamp = valuation->reset_stamp;
    if (descent == MAX_DESCENT || term->arity == 0) {
        return;
    }
    if (term->kind == TERM_SUM) {
        confine_summands(valuation, term, range, descent + 1);
    } else if (term->kind == TERM_AND || term->kind == TERM_OR) {
        confine_members(valuation, term, range.low != 0, descent + 1);
    } else {
        confine(valuation, term->arguments[0], first_argument_for(valuation, term, range),
                descent + 1);
    }
}

/* The constant in a disequality: -3 for `x != 3`, which is `x - 3 != 0`. Else 0. */
static Number offset_of(Term conjunct) {
    bool excludes = conjunct->kind == TERM_NOT && conjunct->arguments[0]->kind == TERM_IS_ZERO;
    return excludes ? conjunct->arguments[0]->arguments[0]->value : 0;
}

static int compare_conjuncts(const void *left, const void *right) {
    Term first = *(const Term *)left;
    Term second = *(const Term *)right;
    if (first->depth != second->depth) {
        return first->depth < second->depth ? -1 : 1;
    }
    return (offset_of(first) < offset_of(second)) - (offset_of(first) > offset_of(second));
}

/* Shallow conjuncts go first, since their bounds tell most about the others. Disequalities go
 * upwards, so that the cases of a switch wear its range away before the default. */
static Term assume_in_order(Valuation *valuation, Term condition, bool simplifies) {
    if (term_is_constant(condition)) {
        return condition;
    }
    uint32_t count = term_conjunct_count(condition);
    g_autofree Term *sorted = g_new(Term, count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = term_conjunct(condition, i);
    }
    qsort(sorted, count, sizeof(Term), compare_conjuncts);
    for (uint32_t i = 0; i < count && !valuation->is_contradictory; i++) {
        Term conjunct = sorted[i];
        sorted[i] = simplifies ? valuation_simplify(valuation, conjunct) : conjunct;
        bool is_news = valuation_range(valuation, conjunct).low == 0;
        confine(valuation, conjunct, interval_point(1), 0);
        valuation->stamp += is_news;
    }
    valuation_range(valuation, condition);
    if (valuation->is_contradictory) {
        return term_false();
    }
    return simplifies ? term_all(count, sorted) : condition;
}

bool valuation_assume(Valuation *valuation, Term condition) {
    return !term_is_false(assume_in_order(valuation, condition, false));
}

Term valuation_impose(Valuation *valuation, Term condition) {
    return assume_in_order(valuation, condition, true);
}

bool valuation_decide(Valuation *valuation, Term condition, bool value) {
    confine(valuation, condition, interval_point(value), 0);
    valuation->stamp++;
    return !valuation->is_contradictory;
}

ValuationMark valuation_mark(const Valuation *valuation) {
    return (ValuationMark){valuation->changes->len, valuation->is_contradictory};
}

void valuation_retract(Valuation *valuation, ValuationMark mark) {
    for (guint i = valuation->changes->len; i-- > mark.change_count;) {
        const Change *change = &g_array_index(valuation->changes, Change, i);
        memo_of(valuation, change->term)->assumed = change->assumed;
        memo_of(valuation, change->term)->assumed_stamp = change->assumed_stamp;
    }
    g_array_set_size(valuation->changes, mark.change_count);
    valuation->is_contradictory = mark.is_contradictory;
    valuation->stamp++;
}

/* How many times `modulus` lies between `start` and each number in `range`, if that is the same. */
static bool find_period(Interval range, Number start, Number modulus, Number *period) {
    range = interval_add(range, interval_point(-start));
    if (range.low == NUMBER_MIN || range.high == NUMBER_MAX) {
        return false;
    }
    *period = number_div(range.low, modulus);
    return *period == number_div(range.high, modulus);
}

/* A wrap or a remainder is a mere shift if its argument stays within one period. */
static Term simplify_operation(Valuation *valuation, Term term, const Term *arguments) {
    bool is_wrap = term->kind == TERM_WRAP;
    if (is_wrap ||
        (term->kind == TERM_MOD && term_is_constant(arguments[1]) && arguments[1]->value > 0)) {
        Number modulus = is_wrap ? number_power_of_two(term->width) : arguments[1]->value;
        Number period = 0;
        Number shift = 0;
        if (find_period(valuation_range(valuation, term->arguments[0]), is_wrap ? term->low : 0,
                        modulus, &period) &&
            number_multiply(-period, modulus, &shift)) {
            return term_add(arguments[0], term_integer(shift));
        }
    }
    bool is_same = memcmp(arguments, term->arguments, term->arity * sizeof(Term)) == 0;
    return is_same ? term : term_rebuild(term, arguments);
}

static bool needs_simplifying(Term term, void *context) {
    Valuation *valuation = context;
    Memo *memo = memo_of(valuation, term);
    if (memo->simpler_stamp == valuation->stamp) {
        return false;
    }
    memo->simpler_stamp = valuation->stamp;
    memo->simpler = term;
    Interval range = valuation_range(valuation, term);
    if (interval_is_point(range) && sort_dimensions(term->sort) == 0) {
        memo->simpler =
            term->sort == SORT_BOOLEAN ? term_boolean(range.low) : term_integer(range.low);
        return false;
    }
    return term->arity > 0;
}

static void simplify_node(Term term, void *context) {
    Valuation *valuation = context;
    g_ptr_array_set_size(valuation->terms, (gint)term->arity);
    Term *arguments = (Term *)valuation->terms->pdata;
    for (uint32_t i = 0; i < term->arity; i++) {
        arguments[i] = memo_of(valuation, term->arguments[i])->simpler;
    }
    memo_of(valuation, term)->simpler = simplify_operation(valuation, term, arguments);
}

Term valuation_simplify(Valuation *valuation, Term term) {
    if (term->variable_mask == 0) {
        return term;
    }
    valuation_range(valuation, term);
    term_walk(term, needs_simplifying, simplify_node, valuation);
    return memo_of(valuation, term)->simpler;
}
