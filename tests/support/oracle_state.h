/* The oracle's states. Values are terms without variables, so substitution is its interpreter. */
#pragma once

#include "tests/support/oracle.h"

enum { MAX_THREADS = 8, MAX_INPUTS = 6, MAX_ID_PARTS = 3 };

typedef struct {
    LocationId location; /* NO_ID once it is joined */
    uint32_t id_length;
    Term id[MAX_ID_PARTS];
} OracleThread;

/* A step with values for its inputs; or, with step NO_ID, the choice of one arbitrary start. */
typedef struct {
    uint32_t thread;
    StepId step;
    uint32_t joined;
    uint32_t binding_count;
    Binding bindings[MAX_INPUTS];
} OracleMove;

/* All from `drawn` on says which state this is. Threads are numbered as they are created. */
typedef struct State State;
struct State {
    const State *parent;
    OracleMove arrival;
    guint hash;
    size_t size; /* in bytes */
    uint32_t drawn;
    uint32_t thread_count;
    OracleThread threads[MAX_THREADS];
    Term values[]; /* the shared variables, then each thread's locals; NULL if not yet chosen */
};

typedef struct {
    const Program *program;
    uint32_t *slots; /* by variable: its place among the shared variables or its routine's locals */
    uint32_t shared_count, local_count;
    GHashTable *seen;
    GPtrArray *states; /* in the order of their discovery */
    GArray *probes;    /* OracleMove: those that are on in the state at hand */
    OracleAnswer *answer;
} Oracle;

/* The value of a term for a move from `state`. */
Term oracle_evaluate(const Oracle *oracle, const State *state, const OracleMove *move, Term term);

bool oracle_is_atomic(const Oracle *oracle, const State *state, uint32_t thread);
uint32_t oracle_atomic_count(const Oracle *oracle, const State *state);

/* Whether the join `move` matches its `joined` thread. */
bool oracle_can_join(const Oracle *oracle, const State *state, const OracleMove *move);

/* Records what is bad about `state`, whose probes are in oracle->probes. */
void oracle_judge(Oracle *oracle, const State *state);
