/* The coordinator's view of its workers, wherever they are. */
#pragma once

#include "shared/message/link.h"

/* Where a worker is. */
typedef struct {
    const char *host;      /* interned */
    unsigned host_workers; /* how many are on that host */
    unsigned index, count; /* its place among those there that may use the same processors */
} Seat;

typedef struct {
    enum { EVENT_NONE, EVENT_FRAME, EVENT_WORKER_LOST, EVENT_SIGNAL } kind;
    uint32_t worker;
    GBytes *frame; /* which the receiver frees */
} Event;

typedef struct Network Network;
struct Network {
    GArray *seats; /* Seat, by worker */
    /* Never blocks. Frames to one worker keep their order. */
    void (*send)(Network *network, uint32_t worker, GBytes *frame);
    /* Returns EVENT_NONE after `timeout_s`, or sooner. */
    Event (*wait)(Network *network, double timeout_s);
};
