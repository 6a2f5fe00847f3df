/* The one protocol between the coordinator, the workers and their children.
 *
 * A frame is the MessagePack array [version, kind, run, body]. The body is a map, held here as a
 * JSON object whose strings may contain any bytes. A receiver trusts no field to be present. */
#pragma once

#include "shared/system/json.h"

enum { PROTOCOL_VERSION = 1 };

/* Each comment lists the body's fields. */
typedef enum {
    /* From the coordinator to a worker. */
    MESSAGE_PLACE,     /* index, count: take that share of the processors that you may use */
    MESSAGE_JOIN,      /* report_s, shares, wants_proof: begin to work for this run */
    MESSAGE_NEIGHBOUR, /* worker: exchange triples with it */
    MESSAGE_PREPARE,   /* command, arguments, memory: start the clerk, which reads the input */
    MESSAGE_JUDGE,     /* schedule: for the clerk to replay and explain */
    MESSAGE_PROGRAM,   /* program */
    MESSAGE_TURN, /* search, slice_s, memory, sharers; if new also strategy, part, parts, seed */
    MESSAGE_DROP, /* search: kill it */
    MESSAGE_LEAVE,
    /* From a search, through its worker, which adds `search` and `cpu_s`. */
    MESSAGE_ADVICE,  /* yields, or bar: why TRUE is out of reach */
    MESSAGE_OUTCOME, /* verdict; reason and is_lost, or schedule, or proof and invariants */
    /* From the clerk, through its worker. A conclusion has verdict and text, or error. */
    MESSAGE_PREPARED,   /* program, strategies, digest, if_proved: a conclusion */
    MESSAGE_CONCLUSION, /* a conclusion, or rejection: why a schedule is no counterexample */
    /* From a worker to the coordinator. */
    MESSAGE_CLERK_LOST, /* reason */
    MESSAGE_REPORT,     /* worker_cpu_s, search, cpu_s, is_due: whether the slice is used up */
    MESSAGE_FAREWELL,   /* what the worker did, as --json shows it; its children are gone */
    /* Between neighbours, and between a worker and its searches. May be dropped on the way. */
    MESSAGE_TRIPLES, /* triples */
    MESSAGE_KIND_COUNT,
} MessageKind;

typedef struct {
    MessageKind kind;
    uint32_t run;
    json_t *body;
} Message;

/* Takes over `body`, which may be NULL for an empty one. */
GBytes *message_encode(MessageKind kind, uint32_t run, json_t *body);

/* Takes any bytes at all, in time and memory linear in their number. */
bool message_decode(GBytes *frame, Message *message);

static inline void message_clear(Message *message) { json_decref(message->body); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Message, message_clear)
