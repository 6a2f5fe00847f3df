/* Frames between ranks. The implementation is a module of its own that only a launched run loads,
 * so a lone run does not pay for MPI's libraries. Only `start`, `gather` and `finish` block. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t rank; /* the other one */
    uint32_t tag;
    void *bytes;
    size_t size;
    /* Whoever is last to need the bytes calls release(owner). No object of GLib's crosses this
     * interface, because the program has a copy of GLib to itself. */
    void (*release)(void *owner);
    void *owner;
} Parcel;

typedef struct {
    const char *version; /* of facet */
    /* Returns the number of ranks. */
    uint32_t (*start)(uint32_t *own_rank);
    /* Collects `size` bytes from each rank in `all`, on rank 0. */
    void (*gather)(const void *own, void *all, size_t size);
    /* Parcels from one rank to another keep their order. */
    void (*send)(const Parcel *parcel);
    bool (*receive)(Parcel *parcel);
    /* The bytes that `rank` has not received yet. */
    size_t (*backlog)(uint32_t rank);
    /* Every rank calls this last. If not all do within `patience_s`, it ends the whole job with
     * `status` instead of returning. */
    void (*finish)(double patience_s, int status);
} Transport;

/* The one symbol of the module. */
extern const Transport facet_transport;
