/* The search on one program: proofs and lassos by turns, with growing effort. */
#pragma once

#include "portfolio/termination/hints.h"
#include "portfolio/termination/tracking.h"

typedef struct {
    TrackingLevel level;
    unsigned stage_count; /* at most this many of the efforts */
    bool seeks_lassos;
    uint64_t seed;
    Hints *hints; /* over a program that has the same variables, or the first of them */
} Plan;

/* A proof is one for subject_check. TRUE always comes with the ranking functions as text. */
Outcome campaign_run(const Program *program, const Plan *plan, Port *port);
