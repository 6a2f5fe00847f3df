/* The inside of a run, for the files that implement run.h. */
#pragma once

#include "coordinator/run.h"
#include "coordinator/tree.h"
#include "portfolio/agenda.h"

typedef struct {
    uint32_t worker;
    Entry *current; /* NULL if it is idle */
    bool has_program;
    bool is_gone;            /* it has given its account, or is lost */
    double cpu_s;            /* as last reported */
    json_t *account;         /* NULL, or the sum of its farewells */
    unsigned owed_farewells; /* for earlier turns */
} Member;

/* Why a search ended without a verdict, or cannot end with TRUE. Both strings are interned. */
typedef struct {
    const char *strategy;
    const char *reason;
} Setback;

typedef struct Dealer Dealer;

struct Run {
    Network *network;
    uint32_t id; /* to the workers, each turn of a question is a run of its own */
    CommandKind command;
    const Options *options;
    char *const *arguments;

    GPtrArray *members;
    GHashTable *member_of; /* by worker */
    unsigned present;      /* members that are not gone */
    Tree *tree;

    Answers answers;
    double turn_start_s;

    /* These are about the current question. */
    Member *clerk;  /* whose worker has the clerk; NULL if it is lost */
    Dealer *dealer; /* NULL until the program is prepared */
    GArray *setbacks;
    json_t *if_proved;
    json_t *claim; /* NULL, or a schedule that a search has found and replayed */
    bool is_proved;
    json_t *winner;
    double patience_end_s; /* if it is proved: until when a better certificate is waited for */

    json_t *conclusion;
    bool was_cut_off;

    double cpu_s;                                 /* the sum over members */
    double start_s, prepared_s, decided_s, end_s; /* by clock_s; 0 if not yet */
    double deadline_s;
};

static inline const Seat *run_seat(const Run *run, uint32_t worker) {
    return &g_array_index(run->network->seats, Seat, worker);
}

/* Takes over `body`. */
void run_tell(const Run *run, uint32_t worker, MessageKind kind, json_t *body);

/* Whether the current question has its answer. */
bool run_is_answered(const Run *run);

/* Ends the run with this answer to the current question, whatever is still open. Takes over
 * `conclusion`. The first one stands. */
void run_conclude(Run *run, json_t *conclusion);

/* Likewise, but if other questions still matter, run_keep_time goes on to the next. */
void run_answer(Run *run, json_t *conclusion);

/* Sets all workers to the next question that is open. */
void run_start_next_turn(Run *run);

void run_note_setback(Run *run, const char *strategy, const char *reason);

/* Whether the program is still to be prepared, or a claim to be judged. */
bool run_needs_clerk(const Run *run);

/* Appoints a clerk if there is none, and hands it the claim if there is one. */
void run_consult_clerk(Run *run);

/* Takes a message from the clerk's worker. */
void run_hear_clerk(Run *run, const Message *message);

/* A search has proved the program (`schedule` is NULL) or refuted it. Takes over `winner`. */
void run_take_verdict(Run *run, json_t *winner, json_t *schedule);

/* Adds the body of a farewell to the member's account. */
void member_add_account(Member *member, json_t *account);

/* The conclusion for a run that ends undecided: because of `limit`, such as "timeout", or with NULL
 * because all searches have given up. */
json_t *run_explain_unknown(const Run *run, const char *limit);

/* Whether the reason says that the program does something which is not modelled. */
bool reason_is_unsupported(const char *reason);
