/* What an engine is. It sees a program, a strategy and a port, and nothing of processes or MPI.
 *
 * A search runs in a process of its own, which may be paused or killed at any moment: it need not
 * watch the clock or free its memory before a verdict. */
#pragma once

#include <jansson.h>

#include "shared/message/expense.h"
#include "shared/message/triple.h"
#include "shared/run/schedule.h"

enum { MAX_AXES = 6, MAX_AXIS_PARAMETERS = 2 };

typedef struct {
    const char *name;
    const char *parameters; /* NULL, or how they are written after the name, such as "A:B" */
    const char *help;
} AxisValue;

typedef struct {
    const char *name;
    const char *help;
    const AxisValue *values; /* the first is the default */
    unsigned value_count;
} Axis;

typedef struct {
    unsigned value; /* an index into the axis's values */
    uint32_t parameters[MAX_AXIS_PARAMETERS];
} Choice;

typedef struct Engine Engine;

typedef struct {
    const Engine *engine;
    Choice choices[MAX_AXES]; /* one for each of the engine's axes */
    /* The share of the task to search; TRUE needs a TRUE for every part. 0 of 1 is the whole. */
    uint32_t part, part_count;
    uint64_t seed;
} Strategy;

/* A search's link to the others. No call blocks. */
typedef struct Port Port;
struct Port {
    void (*send)(Port *port, const Triple *triple);
    /* Appends to `triples` (of Triple) what has arrived. None of it is trusted until checked. */
    void (*receive)(Port *port, GArray *triples);
    /* Adds to a counter of --json, such as "rounds" or "triples_adopted"; `name` is a literal. */
    void (*count)(Port *port, const char *name, uint64_t amount);
    /* Says that this search looks hopeless, so that others get its time first. */
    void (*yield)(Port *port);
    /* Says why TRUE is out of reach, for a search that goes on to look for bugs. */
    void (*bar_true)(Port *port, const char *reason);
    bool wants_proof;
    bool wants_certificate; /* the proof is not only shown, but stored for `check` */
    /* Like `send` and `receive`, for Expense. Both are NULL if nobody listens. */
    void (*send_expense)(Port *port, const Expense *expense);
    void (*receive_expenses)(Port *port, GArray *expenses);
};

typedef enum { VERDICT_UNKNOWN, VERDICT_TRUE, VERDICT_FALSE } Verdict;

typedef struct {
    Verdict verdict;
    const char *reason; /* UNKNOWN: static or interned, such as "unsupported: FILE:LINE: ..." */
    Schedule *counterexample; /* FALSE: replayed again before anyone believes it */
    json_t *proof;            /* TRUE, if the port wants one: what `check` needs */
    char *invariants;         /* TRUE, if the port wants a proof: text for people; may be NULL */
} Outcome;

struct Engine {
    const char *name;
    const char *help;
    bool is_for_liveness;       /* it takes the programs with PROPERTIES_LIVENESS, and no others */
    bool is_for_both;           /* it takes those and the others */
    bool is_for_rewriting;      /* it takes graph-rewriting systems, and nothing else */
    bool forms_crews;           /* searches of one strategy, with other seeds, help each other */
    const Axis *axes[MAX_AXES]; /* NULL after the last */
    /* Why a combination of choices is unsound or senseless, or NULL. May itself be NULL. */
    const char *(*refusal)(const Strategy *strategy);
    /* Appends to `specs` (of char *, which it frees) the strategies worth trying, best first, as
     * users write them but without "engine=". `program` is NULL if there is none to look at. */
    void (*propose)(const Program *program, GPtrArray *specs);
    /* Whether `search` honours `part` for this strategy. May be NULL. */
    bool (*can_split)(const Strategy *strategy);
    Outcome (*search)(const Program *program, const Strategy *strategy, Port *port);
    /* NULL if `proof`, which may be anything, proves the strategy's part; else why it does not. */
    const char *(*check)(const Program *program, const Strategy *strategy, const json_t *proof);
    /* For people: what `check` does and trusts, as words that follow "facet check". */
    const char *checking;
    bool check_repeats_search; /* so its certificate is no second opinion */
};

/* Whether the engine decides the kind of property that the program has. */
static inline bool engine_takes(const Engine *engine, const Program *program) {
    if (engine->is_for_rewriting || program->rewriting.text != NULL) {
        return engine->is_for_rewriting && program->rewriting.text != NULL;
    }
    return engine->is_for_both ||
           engine->is_for_liveness == ((program->properties & PROPERTIES_LIVENESS) != 0);
}

/* All engines, NULL after the last. */
extern const Engine *const engines[];
