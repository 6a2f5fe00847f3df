#include "portfolio/refine/proof/samples.h"

#include "portfolio/refine/proof/valuation.h"

enum { WORDS = 32, CAPACITY = WORDS * 64 };

struct Row {
    Term formula;
    struct {
        uint64_t evaluated, holds;
    } words[WORDS];
};

struct Samples {
    Valuer *valuer;
    GHashTable *rows; /* by formula */
    Valuation *states[CAPACITY];
    uint64_t present[WORDS];
    uint32_t added;
};

Samples *samples_new(const Program *program) {
    Samples *samples = g_new0(Samples, 1);
    samples->valuer = valuer_new(program);
    samples->rows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return samples;
}

void samples_free(Samples *samples) {
    for (SampleId id = 0; id < CAPACITY; id++) {
        g_free(samples->states[id]);
    }
    valuer_free(samples->valuer);
    g_hash_table_unref(samples->rows);
    g_free(samples);
}

Row *samples_row(Samples *samples, Term formula) {
    Row *row = g_hash_table_lookup(samples->rows, formula);
    if (row == NULL) {
        row = g_new0(Row, 1);
        row->formula = formula;
        g_hash_table_insert(samples->rows, (gpointer)formula, row);
    }
    return row;
}

static bool holds_in(Samples *samples, Row *row, SampleId id) {
    uint64_t bit = UINT64_C(1) << (id % 64);
    if (!(row->words[id / 64].evaluated & bit)) {
        row->words[id / 64].evaluated |= bit;
        if (valuer_holds(samples->valuer, samples->states[id], row->formula)) {
            row->words[id / 64].holds |= bit;
        }
    }
    return (row->words[id / 64].holds & bit) != 0;
}

static SampleId find_in_word(Samples *samples, unsigned count, Row *const *rows, unsigned word) {
    uint64_t possible = samples->present[word];
    uint64_t certain = possible;
    for (unsigned i = 0; i < count && possible != 0; i++) {
        possible &= rows[i]->words[word].holds | ~rows[i]->words[word].evaluated;
        certain &= rows[i]->words[word].holds;
    }
    for (uint64_t rest = (possible & certain) != 0 ? certain : possible; rest; rest &= rest - 1) {
        SampleId id = word * 64 + (unsigned)__builtin_ctzll(rest);
        unsigned satisfied = 0;
        while (satisfied < count && holds_in(samples, rows[satisfied], id)) {
            satisfied++;
        }
        if (satisfied == count) {
            return id;
        }
    }
    return NO_ID;
}

SampleId samples_find(Samples *samples, unsigned count, Row *const *rows, SampleId hint) {
    SampleId found = hint == NO_ID ? NO_ID : find_in_word(samples, count, rows, hint / 64);
    unsigned words = (MIN(samples->added, CAPACITY) + 63) / 64;
    while (found == NO_ID && words > 0) {
        found = find_in_word(samples, count, rows, --words);
    }
    return found;
}

static void clear_word(Samples *samples, unsigned word) {
    GHashTableIter rows;
    g_hash_table_iter_init(&rows, samples->rows);
    for (gpointer row = NULL; g_hash_table_iter_next(&rows, NULL, &row);) {
        ((Row *)row)->words[word].evaluated = ((Row *)row)->words[word].holds = 0;
    }
    samples->present[word] = 0;
}

static SampleId keep(Samples *samples, Valuation *state) {
    SampleId id = samples->added % CAPACITY;
    if (samples->added++ >= CAPACITY && id % 64 == 0) {
        clear_word(samples, id / 64);
    }
    g_free(samples->states[id]);
    samples->states[id] = state;
    samples->present[id / 64] |= UINT64_C(1) << (id % 64);
    return id;
}

SampleId samples_add(Samples *samples, uint32_t count, const Update *values) {
    return keep(samples, valuer_update(samples->valuer, NULL, count, values));
}

void samples_add_successor(Samples *samples, SampleId from, const Transition *transition) {
    keep(samples, valuer_update(samples->valuer, samples->states[from], transition->update_count,
                                transition->updates));
}
