/* The start of a launched run. */
#pragma once

#include "cluster/network.h"
#include "cluster/transport.h"

const Transport *ranks_load_transport(GError **error);

/* Starts the transport and returns the number of ranks. On rank 0, appends their `seats`. */
uint32_t ranks_start(const Transport *transport, uint32_t *own_rank, GArray *seats);
