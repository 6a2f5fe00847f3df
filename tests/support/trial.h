/* Runs one strategy on one program, and holds it to the oracle's answer. */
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
    bool skips_proof;        /* no proof is asked for, and none is checked */
} Trial;

typedef struct {
    Verdict verdict;
    bool is_fault;
    char text[256]; /* the fault, or the reason for UNKNOWN */
} TrialResult;

/* It is a fault if the search crashes or contradicts the oracle, if a counterexample does not
 * replay, or if `check` misjudges a proof. Running out of time is UNKNOWN. */
TrialResult trial_run(const Trial *trial);

/* The same without a process of its own, which costs more than most searches. A crash or the end of
 * its time ends this process, so call it from a sheltered job. */
TrialResult trial_run_here(const Trial *trial);

/* The proof that the search finds in this process, or NULL. */
json_t *trial_prove(const Trial *trial);

/* Runs `job` in a child process. False, with `end` set, if that crashes or runs out of time. */
bool trial_shelter(void (*job)(void *context), void *context, TrialResult *end);

/* Zeroed memory, through which a sheltered job can report. */
void *trial_shared_memory(size_t size);
