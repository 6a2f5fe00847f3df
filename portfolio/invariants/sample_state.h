/* The inside of a Sample, shared by its evaluator (sample.c) and what steers it (steer.c). */
#pragma once

#include "portfolio/invariants/sample.h"
#include "shared/term/interval.h"

/* A number, or an array. An array is a list of cells over a `filler` or over open cells; a store
 * puts one cell in front of an older array. */
typedef struct SampleValue SampleValue;
struct SampleValue {
    Number number;  /* of a cell: its index */
    Interval range; /* while it is open; of an array, that of its cells */
    Sort sort;
    bool is_open;
    SampleValue *element; /* of a cell, or the filler of the array's end */
    SampleValue *rest;    /* NULL at the array's end */
};

typedef struct {
    SampleValue *value;
    Interval before;
} Narrowing;

/* The value of a variable, or of a deep term for as long as no value changes. */
typedef struct {
    uint64_t stamp;
    SampleValue *value;
} TermNote;

struct Sample {
    const Program *program;
    GRand *random;
    GPtrArray *chunks; /* of SampleValue */
    size_t value_count;
    GArray *notes; /* by term id */
    /* A note counts if it bears the present stamp of its kind. */
    uint64_t variable_stamp, input_stamp, evaluation_stamp;
    GPtrArray *drawn;   /* SampleValue: those that can be opened again */
    GArray *narrowings; /* by the effect that is running */
    bool has_failed;
};

/* The value of any term; it stays open if the term only passes it on. */
SampleValue *sample_refer(Sample *sample, Term term);

/* The value of an integer or Boolean term, for which open values are drawn. */
Number sample_number(Sample *sample, Term term);

/* A number near this one that an open value may take. */
Number sample_clamp(const SampleValue *value, Number number);

/* Call this when a value has changed. */
void sample_forget_evaluations(Sample *sample);

/* Opens the values in `drawn` from that place on. */
void sample_reopen_from(Sample *sample, guint first);

/* Narrows or draws open values so that the guard holds. False if it finds no way. */
bool steer_satisfy(Sample *sample, Term guard);

/* Takes back the `narrowings` from that place on. */
void steer_undo_from(Sample *sample, guint first);
