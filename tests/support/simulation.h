/* A network of pretended workers, for the real coordinator. Their clerk always succeeds, and a
 * script says what their searches do. When nobody has anything to say, the run is interrupted. */
#pragma once

#include "coordinator/crew.h"

typedef struct Simulation Simulation;

struct Simulation {
    Network network;
    const char *proposal; /* the one strategy that the clerk proposes */
    size_t program_bytes;
    bool rejects_claims;
    /* Called with the body of each MESSAGE_TURN. */
    void (*script)(Simulation *simulation, uint32_t worker, const json_t *turn);
    void *context;

    GQueue events;
    uint32_t run;
    uint64_t bytes_down, bytes_up;
    unsigned received[MESSAGE_KIND_COUNT];
};

/* Runs `facet verify` with these arguments to its end, and returns the figures of --json. The
 * fields down to `context`, but for `network`, are the caller's to set. */
json_t *simulate(Simulation *simulation, unsigned workers, unsigned workers_per_host,
                 char *const *arguments);

/* These take over their last argument. */
void simulation_post(Simulation *simulation, Event event);
void simulation_say(Simulation *simulation, uint32_t worker, MessageKind kind, json_t *body);

/* Says `body`, with the number of the search whose turn it is. */
void simulation_answer(Simulation *simulation, uint32_t worker, const json_t *turn,
                       MessageKind kind, json_t *body);
