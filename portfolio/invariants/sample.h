/* One concrete state, whose arbitrary values are chosen as late as possible.
 *
 * An input, an uninitialised variable or an array cell stays open until something computes with it.
 * A guard that only compares it narrows its range, so runs get past assumptions such as
 * `back < size && queue[back] == 1`. */
#pragma once

#include "portfolio/invariants/effect.h"

typedef struct Sample Sample;

Sample *sample_new(const Program *program, GRand *random);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

/* Makes every variable open. */
void sample_reset(Sample *sample);

/* Sets a variable, or an input of the next effect, to a term without variables. */
void sample_set(Sample *sample, Term variable, Term value);

/* Runs the code, if it finds open values with which the guards hold; else changes nothing. */
bool sample_run(Sample *sample, const Effect *effect);

/* The value of an integer or Boolean term. Open values that it needs are chosen for now. False if a
 * number does not fit. */
bool sample_evaluate(Sample *sample, Term term, Number *value);

/* Opens again what sample_evaluate and sample_set have chosen. */
void sample_release(Sample *sample);
