/* A worker: a small, pinned supervisor. Everything that may crash, hang or grow runs in a child of
 * it, so cancelling is a kill, and time slicing is a stop and a continue. */
#pragma once

#include "shared/message/link.h"

/* What the clerk's process runs. `prepare` is the body of a MESSAGE_PREPARE. */
typedef void (*ClerkMain)(Link *link, uint32_t run, const json_t *prepare);

/* Works for one run after another, until the link closes. */
void worker_serve(Link *uplink, ClerkMain clerk_main);
