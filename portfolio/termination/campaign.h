/* The search on one program: proofs and lassos by turns, with growing effort. */
#pragma once

#include "portfolio/engine.h"
#include "portfolio/termination/tracking.h"

typedef struct {
    TrackingLevel level;
    unsigned stage_count; /* at most this many of the efforts */
    bool seeks_lassos;
    uint64_t seed;
} Plan;

/* A proof is one for subject_check. TRUE always comes with the ranking functions as text. */
Outcome campaign_run(const Program *program, const Plan *plan, Port *port);
