/* The strongest statement in a vocabulary that fits the states seen at one node. */
#pragma once

#include "portfolio/invariants/sample.h"
#include "portfolio/invariants/vocabulary.h"

typedef struct Conjecture Conjecture;

/* It starts as false. The vocabulary outlives it. */
Conjecture *conjecture_new(const Vocabulary *vocabulary);
void conjecture_free(Conjecture *conjecture);

/* Weakens it to fit a state; true if that changed anything. */
bool conjecture_admit(Conjecture *conjecture, Sample *sample);

/* Gives up one of its facts for good. */
void conjecture_retract(Conjecture *conjecture, Term fact);

/* Its conjuncts; the list is valid until the next change. */
const GPtrArray *conjecture_facts(Conjecture *conjecture);
