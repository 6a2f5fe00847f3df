#include "portfolio/invariants/sample.h"

#include "shared/run/operation.h"

enum {
    MAX_TRIES = 8,      /* to make one guard true */
    SHARED_DEPTH = 5,   /* deeper terms are evaluated once, as they may share subterms */
    MAX_DEPTH = 400,    /* of the recursion */
    MAX_OVERSHOOT = 6,  /* of a value that is aimed past a bound */
    ARENA_CHUNK = 1024, /* values */
};

/* A number, or an array. An array is a list of cells over a `filler` or over open cells; a store
 * puts one cell in front of an older array. */
typedef struct Value Value;
struct Value {
    Number number; /* of a cell: its index */
    const Variable *range;
    Sort sort;
    bool is_open;
    Value *element; /* of a cell, or the filler of the array's end */
    Value *rest;    /* NULL at the array's end */
};

struct Sample {
    const Program *program;
    GRand *random;
    GPtrArray *chunks; /* of Value */
    size_t value_count;
    GHashTable *variables; /* Term to Value */
    GHashTable *inputs;
    GHashTable *evaluated; /* deep terms, for as long as no value changes */
    GPtrArray *drawn;      /* Value: those that can be opened again */
    bool has_failed;
};

Sample *sample_new(const Program *program, GRand *random) {
    Sample *sample = g_new(Sample, 1);
    *sample = (Sample){.program = program,
                       .random = random,
                       .chunks = g_ptr_array_new_with_free_func(g_free),
                       .variables = g_hash_table_new(NULL, NULL),
                       .inputs = g_hash_table_new(NULL, NULL),
                       .evaluated = g_hash_table_new(NULL, NULL),
                       .drawn = g_ptr_array_new()};
    return sample;
}

void sample_free(Sample *sample) {
    g_ptr_array_unref(sample->chunks);
    g_hash_table_unref(sample->variables);
    g_hash_table_unref(sample->inputs);
    g_hash_table_unref(sample->evaluated);
    g_ptr_array_unref(sample->drawn);
    g_free(sample);
}

void sample_reset(Sample *sample) {
    sample->value_count = 0;
    g_hash_table_remove_all(sample->variables);
    g_hash_table_remove_all(sample->inputs);
    g_hash_table_remove_all(sample->evaluated);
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

static Value *new_open_value(Sample *sample, const Variable *range, Sort sort) {
    return new_value(sample, (Value){.range = range, .sort = sort, .is_open = true});
}

static Number clamp(const Value *value, Number number) {
    if (value->sort == SORT_BOOLEAN) {
        return number & 1;
    }
    const Variable *range = value->range;
    if (range != NULL && number < range->low) {
        number = range->low + (-number & 7);
    }
    return range == NULL || number <= range->high ? number
                                                  : MAX(range->low, range->high - (number & 1));
}

/* Mostly small, so that loops end soon and values meet. */
static void draw(Sample *sample, Value *value) {
    static const int spans[][2] = {{0, 3}, {-3, 9}, {-3, 9}, {1, 12}, {-25, 25}};
    const int *span = spans[g_rand_int_range(sample->random, 0, G_N_ELEMENTS(spans))];
    value->number = clamp(value, g_rand_int_range(sample->random, span[0], span[1] + 1));
    value->is_open = false;
    g_ptr_array_add(sample->drawn, value);
}

static void forget_evaluations(Sample *sample) { g_hash_table_remove_all(sample->evaluated); }

static void reopen_from(Sample *sample, guint first) {
    for (guint i = first; i < sample->drawn->len; i++) {
        ((Value *)sample->drawn->pdata[i])->is_open = true;
    }
    g_ptr_array_set_size(sample->drawn, (gint)first);
    forget_evaluations(sample);
}

static GHashTable *table_for(const Sample *sample, Term variable) {
    return formula_is_transient(sample->program, variable) ? sample->inputs : sample->variables;
}

static Value *variable_value(Sample *sample, Term variable) {
    GHashTable *table = table_for(sample, variable);
    Value *value = g_hash_table_lookup(table, variable);
    if (value == NULL) {
        const Variable *range = formula_declaration(sample->program, variable);
        value = new_open_value(sample, range, variable->sort);
        g_hash_table_insert(table, (gpointer)variable, value);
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
        return new_open_value(sample, NULL, term->sort);
    }
    bool is_shared = term->depth > SHARED_DEPTH;
    Value *value = is_shared ? g_hash_table_lookup(sample->evaluated, term) : NULL;
    if (value == NULL) {
        value = refer_anew(sample, term);
        value = value != NULL ? value : new_value(sample, (Value){.number = compute(sample, term)});
        if (is_shared) {
            g_hash_table_insert(sample->evaluated, (gpointer)term, value);
        }
    }
    return value;
}

static Number evaluate(Sample *sample, Term term) {
    if (term->depth <= SHARED_DEPTH && term->kind != TERM_VARIABLE && term->kind != TERM_CHOICE &&
        term->kind != TERM_SELECT) {
        return compute(sample, term);
    }
    Value *value = refer(sample, term);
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

static bool satisfy(Sample *sample, Term guard) {
    guint first = sample->drawn->len;
    for (unsigned i = 0; i < MAX_TRIES && !evaluate(sample, guard); i++) {
        if (sample->drawn->len == first) {
            return false;
        }
        if (i % 2 == 0 && (guard->kind == TERM_IS_ZERO || guard->kind == TERM_AT_MOST_ZERO)) {
            aim(sample, guard, sample->drawn->pdata[sample->drawn->len - 1]);
        } else {
            reopen_from(sample, first);
        }
    }
    return evaluate(sample, guard);
}

void sample_set(Sample *sample, Term variable, Term value) {
    g_hash_table_insert(table_for(sample, variable), (gpointer)variable, refer(sample, value));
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
        g_hash_table_insert(sample->variables, effect->assigned->pdata[i], values->pdata[i]);
    }
    if (can_run) {
        g_ptr_array_set_size(sample->drawn, 0);
    }
    reopen_from(sample, 0);
    g_hash_table_remove_all(sample->inputs);
    return can_run;
}

bool sample_observe(Sample *sample, const GPtrArray *terms, Number *values) {
    sample->has_failed = false;
    for (guint i = 0; i < terms->len; i++) {
        values[i] = evaluate(sample, terms_at(terms, i));
    }
    reopen_from(sample, 0);
    return !sample->has_failed;
}
