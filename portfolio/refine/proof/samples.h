/* Concrete states, kept from the solver's models, that answer most satisfiable questions.
 *
 * Each formula remembers in which samples it holds, as a row of bits that is filled in on demand.
 * So looking for a sample that satisfies a conjunction takes a few ANDs for every 64 samples. A
 * wrong answer here could only make a proof miss a fact. */
#pragma once

#include "portfolio/refine/predicates/predicates.h"

typedef struct Samples Samples;

/* A formula's row; it lives as long as the samples. */
typedef struct Row Row;

typedef uint32_t SampleId;

Samples *samples_new(const Program *program);
void samples_free(Samples *samples);

Row *samples_row(Samples *samples, Term formula);

/* A sample in which all the rows' formulas hold, or NO_ID. It tries around `hint` first. */
SampleId samples_find(Samples *samples, unsigned count, Row *const *rows, SampleId hint);

/* Adds a state, in which variables that are not listed have the value in range nearest to 0. The
 * oldest samples make way for new ones. */
SampleId samples_add(Samples *samples, uint32_t count, const Update *values);

/* Adds the state that the transition leads to from a sample. */
void samples_add_successor(Samples *samples, SampleId from, const Transition *transition);
