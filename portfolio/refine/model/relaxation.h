/* Which form of the program a search looks at. Every form has all the runs of the real one.
 *
 * An assumption such as "this sum does not overflow" keeps two additions from commuting, though few
 * proofs need it. So a relaxation may ignore assumptions, until a false alarm shows their need. */
#pragma once

#include "shared/program/program.h"

typedef struct {
    Program *real;     /* a copy, from which the caller may take harmless probes */
    bool is_real;      /* else it is relaxed, as by program_relax_guards */
    uint64_t *ignored; /* by step: the conjuncts of its guard that are left out */
} Relaxation;

/* Relaxed, with every guard kept. */
Relaxation relaxation_new(const Program *program);
void relaxation_clear(Relaxation *relaxation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relaxation, relaxation_clear)

/* A bit for each conjunct of a step in a loop that chooses no branch: a thread can only wait for
 * it. */
uint64_t assumptions_of(const Program *program, const Step *step);

void relaxation_ignore_assumptions(Relaxation *relaxation);

/* The form to search, which the caller frees; NULL if it is the real program. */
Program *relaxation_apply(const Relaxation *relaxation);
