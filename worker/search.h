/* The inside of a search's process: it gives an engine its port. */
#pragma once

#include "portfolio/engine.h"
#include "shared/message/link.h"
#include "worker/counters.h"

typedef struct {
    Link *link; /* to the worker; NULL if there is none */
    Counters *counters;
    uint32_t run;
    bool shares;
    bool wants_proof, wants_certificate;
} SearchSetting;

/* Runs the engine, and returns the body of a MESSAGE_OUTCOME. A counterexample that does not
 * replay becomes UNKNOWN here, so that it stops nobody. */
json_t *search_run(const Program *program, const Strategy *strategy, const SearchSetting *setting);

/* Does what a MESSAGE_TURN says with an encoded program, and sends the outcome. */
void search_serve(const json_t *program, const json_t *turn, const SearchSetting *setting);

/* The body of a MESSAGE_OUTCOME for UNKNOWN. */
json_t *outcome_unknown(const char *reason);
