/* Analyses of rising cost, each of which looks only at the probes that the last left open. */
#pragma once

#include "portfolio/modular/analysis.h"
#include "portfolio/modular/settle.h"

typedef struct {
    bool *settled; /* by step */
    bool may_deadlock;
    Hints hints;
    bool has_new_hints; /* from the last analysis */
    Analysis *last;     /* the last analysis that finished, or NULL */
} Findings;

Findings passes_run(const Program *program, SettleEffort effort);
void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

/* A failure or an access that is not settled, or NULL. */
const Step *findings_open_probe(const Findings *findings, const Program *program);
