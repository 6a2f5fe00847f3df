/* What steps do that other threads' steps may depend on, and all that a thread can still do.
 *
 * A footprint is a set of deeds: reading or writing a shared variable, a kind of access to a
 * region, and a few that concern control. If there are more deeds than bits, some share one, which
 * only adds dependencies.
 *
 * A *gate* is a condition on shared variables that a step waits for, such as a lock being free.
 * While it is false and nobody writes its variables, no thread gets past that step. */
#pragma once

#include "shared/program/program.h"

enum { FOOTPRINT_WORDS = 6, MAX_GATES = 64 };

typedef struct {
    uint64_t words[FOOTPRINT_WORDS];
} Footprint;

enum {
    DEED_ANY,
    DEED_CREATE,
    DEED_JOIN,
    DEED_FINISH,
    DEED_CHECK, /* something that a bad state is made of */
    DEED_MOVE_POINTER,
    DEED_TRACK_POINTERS,
    DEED_COUNT,
};

static inline bool footprint_has(const Footprint *footprint, unsigned deed) {
    return (footprint->words[deed / 64] >> (deed % 64)) & 1U;
}

static inline void footprint_merge(Footprint *into, const Footprint *from) {
    for (unsigned i = 0; i < FOOTPRINT_WORDS; i++) {
        into->words[i] |= from->words[i];
    }
}

static inline bool footprints_meet(const Footprint *left, const Footprint *right) {
    uint64_t common = 0;
    for (unsigned i = 0; i < FOOTPRINT_WORDS; i++) {
        common |= left->words[i] & right->words[i];
    }
    return common != 0;
}

static inline bool footprint_is_empty(const Footprint *footprint) {
    return !footprints_meet(footprint, footprint);
}

/* Bit i stands for gate i. */
typedef uint64_t GateSet;

typedef struct {
    Term condition;
    Footprint opened_by;
} Gate;

typedef struct {
    Footprint does;
    GateSet gates; /* those that it passes */
} Conduct;

typedef struct {
    const Program *program;
    Conduct *steps;
    /* By step or probe: the deeds of others that it does not commute with. That a join depends on
     * who finishes is left out. */
    Footprint *minds;
    bool *is_private; /* by variable: no input, and no other thread changes it under its reader */
    Gate gates[MAX_GATES];
    unsigned gate_count;
    Footprint unblocking; /* the deeds that may open a gate or change whom a join waits for */
} Footprints;

Footprints *footprints_new(const Program *program);
/* The conjuncts of a step's guard that only its own thread can change. */
Term footprints_private_guard(const Footprints *footprints, const Step *step);

void footprints_free(Footprints *footprints);
