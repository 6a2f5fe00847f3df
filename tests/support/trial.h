/* Runs one strategy on one program, in a process of its own, and holds it to the oracle's answer.
 */
#pragma once

#include "portfolio/engine.h"
#include "tests/support/oracle.h"

typedef struct {
    const Program *program;
    const OracleAnswer *answer;
    /* NULL, or the program with one probe changed so that it fails: no proof may pass for it. */
    const Program *broken;
    Strategy strategy;
    unsigned processor_ms;
    bool gets_false_triples; /* the port brings made-up triples, which must do no harm */
} Trial;

typedef struct {
    Verdict verdict;
    bool is_fault;
    char text[256]; /* the fault, or the reason for UNKNOWN */
} TrialResult;

/* It is a fault if the search crashes or contradicts the oracle, if a counterexample does not
 * replay, or if `check` misjudges a proof. Running out of time is UNKNOWN. */
TrialResult trial_run(const Trial *trial);
