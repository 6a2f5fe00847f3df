#include "portfolio/invariants/sample.h"

#include "shared/run/operation.h"
#include "shared/term/interval.h"

enum {
    MAX_TRIES = 8,         /* to make one guard true */
    SHARED_DEPTH = 5,      /* deeper terms are evaluated once, as they may share subterms */
    MAX_DEPTH = 400,       /* of the recursion */
    MAX_STEERED_DEPTH = 9, /* of a formula whose parts are made true one by one */
    MAX_OVERSHOOT = 6,     /* of a value that is aimed past a bound */
    ARENA_CHUNK = 1024,    /* values */
};

/* A number, or an array. An array is a list of cells over a `filler` or over open cells; a store
 * puts one cell in front of an older array. */
typedef struct Value Value;
struct Value {
    Number number;  /* of a cell: its index */
    Interval range; /* while it is open; of an array, that of its cells */
    Sort sort;
    bool is_open;
    Value *element; /* of a cell, or the filler of the array's end */
    Value *rest;    /* NULL at the array's end */
};

typedef struct {
    Value *value;
    Interval before;
} Narrowing;

/* The value of a variable, or of a deep term for as long as no value changes. */
typedef struct {
    uint64_t stamp;
    Value *value;
} TermNote;

struct Sample {
    const Program *program;
    GRand *random;
    GPtrArray *chunks; /* of Value */
    size_t value_count;
    GArray *notes; /* by term id */
    /* A note counts if it bears the present stamp of its kind. */
    uint64_t variable_stamp, input_stamp, evaluation_stamp;
    GPtrArray *drawn;   /* Value: those that can be opened again */
    GArray *narrowings; /* by the effect that is running */
    bool has_failed;
};

Sample *sample_new(const Program *program, GRand *random) {
    Sample *sample = g_new(Sample, 1);
    *sample = (Sample){.program = program,
                       .random = random,
                       .chunks = g_ptr_array_new_with_free_func(g_free),
                       .notes = g_array_new(false, true, sizeof(TermNote)),
                       .variable_stamp = 1,
                       .input_stamp = 1,
                       .evaluation_stamp = 1,
                       .drawn = g_ptr_array_new(),
                       .narrowings = g_array_new(false, false, sizeof(Narrowing))};
    return sample;
}

void sample_free(Sample *sample) {
    g_ptr_array_unref(sample->chunks);
    g_array_unref(sample->notes);
    g_ptr_array_unref(sample->drawn);
    g_array_unref(sample->narrowings);
    g_free(sample);
}

void sample_reset(Sample *sample) {
    sample->value_count = 0;
    sample->variable_stamp++;
    sample->input_stamp++;
    sample->evaluation_stamp++;
}

static Value *new_value(Sample *sample, Value contents) {
    size_t index = sample->value_count++;
    if (index / ARENA_CHUNK == sample->chunks->len) {
        g_ptr_array_add(sample->chunks, g_new(Value, ARENA_CHUNK));
    }
    Value *value = (Value *)sample->chunks->pdata[index / ARENA_CHUNK] + index % ARENA_CHUNK;
    *value = contents;
    return value;
}

static Value *new_open_value(Sample *sample, Interval range, Sort sort) {
    return new_value(sample, (Value){.range = range, .sort = sort, .is_open = true});
}

static Number clamp(const Value *value, Number number) {
    if (value->sort == SORT_BOOLEAN) {
        return number & 1;
    }
    Interval range = value->range;
    if (number < range.low) {
        number = range.low + (-number & 7);
    }
    return number <= range.high ? number : MAX(range.low, range.high - (number & 3));
}

/* Mostly small, so that loops end soon and values meet. */
static void draw(Sample *sample, Value *value) {
    static const int spans[][2] = {{0, 3}, {-3, 9}, {-3, 9}, {1, 12}, {-25, 25}};
    const int *span = spans[g_rand_int_range(sample->random, 0, G_N_ELEMENTS(spans))];
    value->number = clamp(value, g_rand_int_range(sample->random, span[0], span[1] + 1));
    value->is_open = false;
    g_ptr_array_add(sample->drawn, value);
}

static void forget_evaluations(Sample *sample) { sample->evaluation_stamp++; }

static void reopen_from(Sample *sample, guint first) {
    for (guint i = first; i < sample->drawn->len; i++) {
        ((Value *)sample->drawn->pdata[i])->is_open = true;
    }
    g_ptr_array_set_size(sample->drawn, (gint)first);
    forget_evaluations(sample);
}

static uint64_t stamp_for(const Sample *sample, Term term) {
    if (term->kind != TERM_VARIABLE) {
        return sample->evaluation_stamp;
    }
    return formula_is_transient(sample->program, term) ? sample->input_stamp
                                                       : sample->variable_stamp;
}

static Value *recall(const Sample *sample, Term term) {
    if (term->id >= sample->notes->len) {
        return NULL;
    }
    const TermNote *note = &g_array_index(sample->notes, TermNote, term->id);
    return note->stamp == stamp_for(sample, term) ? note->value : NULL;
}

static void remember(Sample *sample, Term term, Value *value) {
    if (term->id >= sample->notes->len) {
        g_array_set_size(sample->notes, term->id + 1);
    }
    g_array_index(sample->notes, TermNote, term->id) = (TermNote){stamp_for(sample, term), value};
}

static Value *variable_value(Sample *sample, Term variable) {
    Value *value = recall(sample, variable);
    if (value == NULL) {
        const Variable *declared = formula_declaration(sample->program, variable);
        Interval range =
            declared == NULL ? interval_everything() : (Interval){declared->low, declared->high};
        value = new_open_value(sample, range, variable->sort);
        remember(sample, variable, value);
    }
    return value;
}

static Value *cell_value(Sample *sample, Value *array, Number index) {
    for (; array->rest != NULL; array = array->rest) {
        if (array->number == index) {
            return array->element;
        }
    }
    if (array->element == NULL) {
        Value *end = new_value(sample, *array);
        Value *cell = new_open_value(sample, array->range, sort_element(array->sort));
        *array = (Value){.number = index, .element = cell, .rest = end};
    }
    return array->element;
}

static Number evaluate(Sample *sample, Term term);
static Value *refer(Sample *sample, Term term);

static Value *refer_anew(Sample *sample, Term term) {
    const Term *arguments = term->arguments;
    switch (term->kind) {
    case TERM_VARIABLE: return variable_value(sample, term);
    case TERM_CHOICE: return refer(sample, arguments[evaluate(sample, arguments[0]) ? 1 : 2]);
    case TERM_SELECT:
        return cell_value(sample, refer(sample, arguments[0]), evaluate(sample, arguments[1]));
    case TERM_STORE:
        return new_value(sample, (Value){.number = evaluate(sample, arguments[1]),
                                         .element = refer(sample, arguments[2]),
                                         .rest = refer(sample, arguments[0])});
    case TERM_FILLED: return new_value(sample, (Value){.element = refer(sample, arguments[0])});
    default: return NULL;
    }
}

static Number compute(Sample *sample, Term term) {
    Number result = term->value;
    if (term->kind == TERM_SUM) {
        for (uint32_t i = 0; i < term->arity; i++) {
            Number summand = evaluate(sample, term->arguments[i]);
            sample->has_failed |= !operation_add_summand(term, i, summand, &result);
        }
    } else if (term->kind == TERM_AND || term->kind == TERM_OR) {
        bool neutral = term->kind == TERM_AND;
        result = neutral;
        for (uint32_t i = 0; i < term->arity && result == neutral; i++) {
            result = evaluate(sample, term->arguments[i]);
        }
    } else if (term->kind == TERM_SAME && term->arguments[0]->sort != SORT_BOOLEAN) {
        result = refer(sample, term->arguments[0]) == refer(sample, term->arguments[1]);
    } else if (term->kind != TERM_CONSTANT) {
        Number left = evaluate(sample, term->arguments[0]);
        Number right = term->arity > 1 ? evaluate(sample, term->arguments[1]) : 0;
        sample->has_failed |= !operation_apply(term, left, right, &result);
    }
    return sample->has_failed ? 0 : result;
}

/* The value of any term; it stays open if the term only passes it on. */
static Value *refer(Sample *sample, Term term) {
    if (term->depth > MAX_DEPTH) {
        sample->has_failed = true;
        return new_open_value(sample, interval_everything(), term->sort);
    }
    bool is_shared = term->depth > SHARED_DEPTH || term->kind == TERM_SELECT;
    Value *value = is_shared ? recall(sample, term) : NULL;
    if (value == NULL) {
        value = refer_anew(sample, term);
        value = value != NULL ? value : new_value(sample, (Value){.number = compute(sample, term)});
        if (is_shared) {
            remember(sample, term, value);
        }
    }
    return value;
}

static Number evaluate(Sample *sample, Term term) {
    if (term->depth <= SHARED_DEPTH && term->kind != TERM_VARIABLE && term->kind != TERM_CHOICE &&
        term->kind != TERM_SELECT) {
        return compute(sample, term);
    }
    Value *value = term->kind == TERM_VARIABLE ? variable_value(sample, term) : refer(sample, term);
    if (value->is_open) {
        draw(sample, value);
    }
    return value->number;
}

/* Moves `value` to where the comparison holds, as if its sum were linear in that value. */
static void aim(Sample *sample, Term comparison, Value *value) {
    Number start = value->number;
    Number miss = evaluate(sample, comparison->arguments[0]);
    value->number++;
    forget_evaluations(sample);
    Number slope = evaluate(sample, comparison->arguments[0]) - miss;
    if (comparison->kind == TERM_AT_MOST_ZERO) {
        miss += g_rand_int_range(sample->random, 0, MAX_OVERSHOOT);
    }
    value->number = slope == 0 ? start : clamp(value, start - miss / slope);
    forget_evaluations(sample);
}

/* The open value that a summand only passes on; or NULL. */
static Value *open_summand(Sample *sample, Term atom) {
    bool is_unwrapped = atom->kind == TERM_WRAP;
    Term read = is_unwrapped ? atom->arguments[0] : atom;
    if (read->kind != TERM_VARIABLE && read->kind != TERM_SELECT) {
        return NULL;
    }
    Value *value = refer(sample, read);
    bool is_plain =
        !is_unwrapped || interval_includes((Interval){atom->low, atom->high}, value->range);
    return value->is_open && is_plain ? value : NULL;
}

/* Makes a comparison hold by narrowing one open value, for choice one that it bounds from below. */
static bool narrow(Sample *sample, Term comparison) {
    Term sum = comparison->arguments[0];
    Value *value = NULL;
    Term chosen = NULL;
    Number factor = 0;
    for (uint32_t i = 0; i < (sum->kind == TERM_SUM ? sum->arity : 1) && factor >= 0; i++) {
        Term atom = sum->kind == TERM_SUM ? sum->arguments[i] : sum;
        Number coefficient = sum->kind == TERM_SUM ? sum->coefficients[i] : 1;
        Value *open = ABS(coefficient) == 1 ? open_summand(sample, atom) : NULL;
        if (open != NULL) {
            value = open, chosen = atom, factor = coefficient;
        }
    }
    Number rest = sum_constant(sum);
    for (uint32_t i = 0; value != NULL && sum->kind == TERM_SUM && i < sum->arity; i++) {
        Number summand = sum->arguments[i] == chosen ? 0 : evaluate(sample, sum->arguments[i]);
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

static void undo_narrowings_from(Sample *sample, guint first) {
    for (guint i = sample->narrowings->len; i-- > first;) {
        Narrowing narrowing = g_array_index(sample->narrowings, Narrowing, i);
        narrowing.value->range = narrowing.before;
    }
    g_array_set_size(sample->narrowings, first);
}

static bool satisfy(Sample *sample, Term guard);

static bool satisfy_all(Sample *sample, Term conjunction) {
    bool holds = true;
    for (uint32_t i = 0; holds && i < conjunction->arity; i++) {
        holds = satisfy(sample, conjunction->arguments[i]);
    }
    return holds;
}

static bool satisfy_any(Sample *sample, Term disjunction) {
    guint drawn = sample->drawn->len;
    guint narrowed = sample->narrowings->len;
    uint32_t start = (uint32_t)g_rand_int_range(sample->random, 0, (gint)disjunction->arity);
    for (uint32_t i = 0; i < disjunction->arity; i++) {
        if (satisfy(sample, disjunction->arguments[(start + i) % disjunction->arity])) {
            return true;
        }
        undo_narrowings_from(sample, narrowed);
        reopen_from(sample, drawn);
    }
    return false;
}

static bool satisfy(Sample *sample, Term guard) {
    if (guard->depth <= MAX_STEERED_DEPTH && (guard->kind == TERM_AND || guard->kind == TERM_OR)) {
        return (guard->kind == TERM_AND ? satisfy_all : satisfy_any)(sample, guard);
    }
    guint first = sample->drawn->len;
    bool is_comparison = guard->kind == TERM_IS_ZERO || guard->kind == TERM_AT_MOST_ZERO;
    if (is_comparison && narrow(sample, guard)) {
        return true;
    }
    for (unsigned i = 0; i < MAX_TRIES && !evaluate(sample, guard); i++) {
        if (sample->drawn->len == first) {
            return false;
        }
        if (i % 2 == 0 && is_comparison) {
            aim(sample, guard, sample->drawn->pdata[sample->drawn->len - 1]);
        } else {
            reopen_from(sample, first);
        }
    }
    return evaluate(sample, guard);
}

void sample_set(Sample *sample, Term variable, Term value) {
    remember(sample, variable, refer(sample, value));
    forget_evaluations(sample);
}

bool sample_run(Sample *sample, const Effect *effect) {
    sample->has_failed = false;
    bool can_run = true;
    for (guint i = 0; i < effect->guards->len && can_run; i++) {
        can_run = satisfy(sample, terms_at(effect->guards, i));
    }
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < effect->assigned->len && can_run; i++) {
        Term value = g_hash_table_lookup(effect->values, terms_at(effect->assigned, i));
        g_ptr_array_add(values, refer(sample, value));
    }
    can_run &= !sample->has_failed;
    for (guint i = 0; i < values->len && can_run; i++) {
        remember(sample, terms_at(effect->assigned, i), values->pdata[i]);
    }
    if (can_run) {
        g_ptr_array_set_size(sample->drawn, 0);
    } else {
        undo_narrowings_from(sample, 0);
    }
    g_array_set_size(sample->narrowings, 0);
    reopen_from(sample, 0);
    sample->input_stamp++;
    return can_run;
}

bool sample_evaluate(Sample *sample, Term term, Number *value) {
    sample->has_failed = false;
    *value = evaluate(sample, term);
    return !sample->has_failed;
}

void sample_release(Sample *sample) { reopen_from(sample, 0); }
