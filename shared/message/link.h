/* Frames over a stream socket. Nothing blocks, except where it says so. */
#pragma once

#include <poll.h>

#include "shared/message/message.h"

/* Workers have the addresses from 0. */
#define COORDINATOR UINT32_MAX

/* A link that has this much still to write is sent no more triples. */
enum { CONGESTION_BYTES = 1 << 18 };

typedef struct Link Link;

/* The link owns the socket. */
Link *link_new(int socket);
void link_free(Link *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Link, link_free)

/* On a worker's link to the network, `peer` is the other party: where the frame goes if the worker
 * sends it, and where it came from if the worker takes it. */
void link_send_frame(Link *link, uint32_t peer, GBytes *frame);

/* Takes over `body`. */
void link_send(Link *link, uint32_t peer, MessageKind kind, uint32_t run, json_t *body);

bool link_is_congested(const Link *link);

/* What to poll for, before calling `link_pump`. */
struct pollfd link_poll_request(const Link *link);

/* Writes and reads as much as the socket allows. */
void link_pump(Link *link);

/* The next frame that has been read in full, or NULL. `peer` may be NULL. */
GBytes *link_take(Link *link, uint32_t *peer);

/* Whether the other end is gone. Frames may remain to be taken. */
bool link_is_closed(const Link *link);

/* These block, until all is written or a frame has come, or until the other end is gone. */
void link_flush(Link *link);
GBytes *link_await(Link *link);

/* Like poll, for seconds; INFINITY is no limit. */
void poll_for(struct pollfd *requests, size_t count, double seconds);
