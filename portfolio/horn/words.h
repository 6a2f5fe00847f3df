/* The words from which the invariant of a view is guessed. */
#pragma once

#include "portfolio/horn/encoding.h"
#include "portfolio/invariants/vocabulary.h"

/* A Vocabulary for each relation: linear equalities, the program's own comparisons, and the order
 * of any two variables. With `has_cases`, each of them also under one condition. */
GArray *view_vocabularies(const Encoding *encoding, bool has_cases);
