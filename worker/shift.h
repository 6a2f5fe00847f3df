/* A worker's work for one run: its child processes, of which one search runs at a time. */
#pragma once

#include <sys/types.h>

#include "worker/exchange.h"
#include "worker/search.h"
#include "worker/worker.h"

/* The clerk, or a search. */
typedef struct {
    pid_t pid;
    Link *link;
    /* The rest is for a search. */
    uint32_t id;
    json_t *record; /* its line in the worker's account */
    Counters *counters;
    Outlet *outlet;
} Child;

typedef struct {
    uint32_t worker;
    Outlet *outlet;
} Neighbour;

typedef struct {
    Link *uplink;
    SearchSetting setting; /* without a link and counters */
    json_t *program;       /* encoded: terms last as long as a process, so only children make any */
    GPtrArray *children;   /* Child */
    Child *clerk;          /* NULL, or one of them */
    Child *running;        /* likewise */
    GArray *neighbours;    /* Neighbour */
    Exchange *exchange;

    /* Limits: see watch.h. Memory of 0 bytes is the default. */
    uint64_t memory_bytes;
    unsigned memory_sharers;
    double slice_end_cpu_s; /* of the running search; INFINITY once that has been reported */
    double progress_cpu_s;  /* what it had used when we last looked */
    unsigned looks_without_progress;
    double report_period_s, next_report_s, next_look_s, next_batch_s;

    /* The account. */
    json_t *records;
    double cpu_s; /* of the children that have ended, less our own before this run */
    uint64_t peak_bytes;
    uint64_t triples_sent, triples_received, triple_bytes;
} Shift;

/* `join` is the body of a MESSAGE_JOIN. */
Shift *shift_new(Link *uplink, uint32_t run, const json_t *join);

/* Kills the children, frees the shift, and returns its account. */
json_t *shift_end(Shift *shift);

/* Takes over `body`. */
void shift_tell_coordinator(Shift *shift, MessageKind kind, json_t *body);

void shift_start_clerk(Shift *shift, ClerkMain clerk_main, const json_t *prepare);

/* Pauses all searches but the one that `turn` names, which it starts if it is new. */
void shift_take_turn(Shift *shift, const json_t *turn);

Child *shift_find_search(const Shift *shift, uint32_t id);

/* Kills a child and enters it in the account, with how it ended. */
void shift_end_child(Shift *shift, Child *child, const char *ending);

/* Also tells the coordinator. A search that `is_lost` failed through no fault of its own. */
void shift_fail_child(Shift *shift, Child *child, const char *reason, bool is_lost);

/* Acts on all that the child has sent, and on its death. */
void shift_serve_child(Shift *shift, Child *child);

/* The processor time of this worker and its children in this run. */
double shift_cpu_s(const Shift *shift);
