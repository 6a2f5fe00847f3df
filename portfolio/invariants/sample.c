#include "portfolio/invariants/sample.h"

#include "portfolio/invariants/sample_state.h"
#include "shared/run/operation.h"
#include "shared/solver/work.h"

enum {
    SHARED_DEPTH = 5,   /* deeper terms are evaluated once, as they may share subterms */
    MAX_DEPTH = 400,    /* of the recursion */
    ARENA_CHUNK = 1024, /* values */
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

static SampleValue *new_value(Sample *sample, SampleValue contents) {
    size_t index = sample->value_count++;
    if (index / ARENA_CHUNK == sample->chunks->len) {
        g_ptr_array_add(sample->chunks, g_new(SampleValue, ARENA_CHUNK));
    }
    SampleValue *value =
        (SampleValue *)sample->chunks->pdata[index / ARENA_CHUNK] + index % ARENA_CHUNK;
    *value = contents;
    return value;
}

static SampleValue *new_open_value(Sample *sample, Interval range, Sort sort) {
    return new_value(sample, (SampleValue){.range = range, .sort = sort, .is_open = true});
}

Number sample_clamp(const SampleValue *value, Number number) {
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
static void draw(Sample *sample, SampleValue *value) {
    static const int spans[][2] = {{0, 3}, {-3, 9}, {-3, 9}, {1, 12}, {-25, 25}};
    const int *span = spans[g_rand_int_range(sample->random, 0, G_N_ELEMENTS(spans))];
    value->number = sample_clamp(value, g_rand_int_range(sample->random, span[0], span[1] + 1));
    value->is_open = false;
    g_ptr_array_add(sample->drawn, value);
}

void sample_forget_evaluations(Sample *sample) { sample->evaluation_stamp++; }

void sample_reopen_from(Sample *sample, guint first) {
    for (guint i = first; i < sample->drawn->len; i++) {
        ((SampleValue *)sample->drawn->pdata[i])->is_open = true;
    }
    g_ptr_array_set_size(sample->drawn, (gint)first);
    sample_forget_evaluations(sample);
}

static uint64_t stamp_for(const Sample *sample, Term term) {
    if (term->kind != TERM_VARIABLE) {
        return sample->evaluation_stamp;
    }
    return formula_is_transient(sample->program, term) ? sample->input_stamp
                                                       : sample->variable_stamp;
}

static SampleValue *recall(const Sample *sample, Term term) {
    if (term->id >= sample->notes->len) {
        return NULL;
    }
    const TermNote *note = &g_array_index(sample->notes, TermNote, term->id);
    return note->stamp == stamp_for(sample, term) ? note->value : NULL;
}

static void remember(Sample *sample, Term term, SampleValue *value) {
    if (term->id >= sample->notes->len) {
        g_array_set_size(sample->notes, term->id + 1);
    }
    g_array_index(sample->notes, TermNote, term->id) = (TermNote){stamp_for(sample, term), value};
}

static SampleValue *variable_value(Sample *sample, Term variable) {
    SampleValue *value = recall(sample, variable);
    if (value == NULL) {
        const Variable *declared = formula_declaration(sample->program, variable);
        Interval range =
            declared == NULL ? interval_everything() : (Interval){declared->low, declared->high};
        value = new_open_value(sample, range, variable->sort);
        remember(sample, variable, value);
    }
    return value;
}

static SampleValue *cell_value(Sample *sample, SampleValue *array, Number index) {
    for (; array->rest != NULL; array = array->rest) {
        if (array->number == index) {
            return array->element;
        }
    }
    if (array->element == NULL) {
        SampleValue *end = new_value(sample, *array);
        SampleValue *cell = new_open_value(sample, array->range, sort_element(array->sort));
        *array = (SampleValue){.number = index, .element = cell, .rest = end};
    }
    return array->element;
}

static SampleValue *refer_anew(Sample *sample, Term term) {
    const Term *arguments = term->arguments;
    switch (term->kind) {
    case TERM_VARIABLE: return variable_value(sample, term);
    case TERM_CHOICE:
        return sample_refer(sample, arguments[sample_number(sample, arguments[0]) ? 1 : 2]);
    case TERM_SELECT:
        return cell_value(sample, sample_refer(sample, arguments[0]),
                          sample_number(sample, arguments[1]));
    case TERM_STORE:
        return new_value(sample, (SampleValue){.number = sample_number(sample, arguments[1]),
                                               .element = sample_refer(sample, arguments[2]),
                                               .rest = sample_refer(sample, arguments[0])});
    case TERM_FILLED:
        return new_value(sample, (SampleValue){.element = sample_refer(sample, arguments[0])});
    default: return NULL;
    }
}

static Number compute(Sample *sample, Term term) {
    Number result = term->value;
    if (term->kind == TERM_SUM) {
        for (uint32_t i = 0; i < term->arity; i++) {
            Number summand = sample_number(sample, term->arguments[i]);
            sample->has_failed |= !operation_add_summand(term, i, summand, &result);
        }
    } else if (term->kind == TERM_AND || term->kind == TERM_OR) {
        bool neutral = term->kind == TERM_AND;
        result = neutral;
        for (uint32_t i = 0; i < term->arity && result == neutral; i++) {
            result = sample_number(sample, term->arguments[i]);
        }
    } else if (term->kind == TERM_SAME && term->arguments[0]->sort != SORT_BOOLEAN) {
        result =
            sample_refer(sample, term->arguments[0]) == sample_refer(sample, term->arguments[1]);
    } else if (term->kind != TERM_CONSTANT) {
        Number left = sample_number(sample, term->arguments[0]);
        Number right = term->arity > 1 ? sample_number(sample, term->arguments[1]) : 0;
        sample->has_failed |= !operation_apply(term, left, right, &result);
    }
    return sample->has_failed ? 0 : result;
}

SampleValue *sample_refer(Sample *sample, Term term) {
    if (term->depth > MAX_DEPTH) {
        sample->has_failed = true;
        return new_open_value(sample, interval_everything(), term->sort);
    }
    bool is_shared = term->depth > SHARED_DEPTH || term->kind == TERM_SELECT;
    SampleValue *value = is_shared ? recall(sample, term) : NULL;
    if (value == NULL) {
        value = refer_anew(sample, term);
        value = value != NULL ? value
                              : new_value(sample, (SampleValue){.number = compute(sample, term)});
        if (is_shared) {
            remember(sample, term, value);
        }
    }
    return value;
}

Number sample_number(Sample *sample, Term term) {
    work_add(WORK_OF_SAMPLED_TERM);
    if (term->depth <= SHARED_DEPTH && term->kind != TERM_VARIABLE && term->kind != TERM_CHOICE &&
        term->kind != TERM_SELECT) {
        return compute(sample, term);
    }
    SampleValue *value =
        term->kind == TERM_VARIABLE ? variable_value(sample, term) : sample_refer(sample, term);
    if (value->is_open) {
        draw(sample, value);
    }
    return value->number;
}

void sample_set(Sample *sample, Term variable, Term value) {
    remember(sample, variable, sample_refer(sample, value));
    sample_forget_evaluations(sample);
}

bool sample_run(Sample *sample, const Effect *effect) {
    sample->has_failed = false;
    bool can_run = true;
    for (guint i = 0; i < effect->guards->len && can_run; i++) {
        can_run = steer_satisfy(sample, terms_at(effect->guards, i));
    }
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < effect->assigned->len && can_run; i++) {
        Term value = g_hash_table_lookup(effect->values, terms_at(effect->assigned, i));
        g_ptr_array_add(values, sample_refer(sample, value));
    }
    can_run &= !sample->has_failed;
    for (guint i = 0; i < values->len && can_run; i++) {
        remember(sample, terms_at(effect->assigned, i), values->pdata[i]);
    }
    if (can_run) {
        g_ptr_array_set_size(sample->drawn, 0);
    } else {
        steer_undo_from(sample, 0);
    }
    g_array_set_size(sample->narrowings, 0);
    sample_reopen_from(sample, 0);
    sample->input_stamp++;
    return can_run;
}

bool sample_evaluate(Sample *sample, Term term, Number *value) {
    sample->has_failed = false;
    *value = sample_number(sample, term);
    return !sample->has_failed;
}

void sample_release(Sample *sample) { sample_reopen_from(sample, 0); }
