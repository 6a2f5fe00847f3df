/* Who searches what, and for how long: the portfolio's whole policy.
 *
 * The agenda holds one entry for each strategy, or part of one. Whenever a worker's slice of time
 * ends, it takes the entry that is most behind: the one whose processor time so far, weighted by
 * its price, is least. Slices grow with that time, so every entry gets a fixed share in the long
 * run. A paused search lives on its worker; to run it elsewhere is to start it again. */
#pragma once

#include "portfolio/space.h"

#define NO_WORKER UINT32_MAX

/* The parts into which one strategy was split; an unsplit strategy has one. */
typedef struct {
    unsigned unproved;
    unsigned mates; /* entries that were added with the same strategy, and seeds from 1 up */
} Family;

typedef struct {
    Strategy strategy;
    Family *family;
    double price;  /* a share of the time in inverse proportion to this */
    double cpu_ms; /* over all its searches; the caller keeps this up to date */
    double first_slice_ms;
    uint32_t home;   /* the worker on which its search lives, or NO_WORKER */
    uint32_t search; /* for the caller: which search that is */
    unsigned losses;
    bool is_proposed;
    bool has_yielded;
    bool is_barred; /* it only looks for bugs now */
    bool is_closed;
} Entry;

typedef struct {
    Entry *entry; /* NULL if there is nothing to do */
    uint32_t
        old_home;   /* if this is not the worker, any search there must go, and a new one start */
    Entry *evicted; /* NULL, or an entry whose search on this worker must go to make room */
    double slice_ms;
} Turn;

typedef struct Agenda Agenda;

/* Takes over `space`. `proposals` (of Strategy) has each engine's best first. */
Agenda *agenda_new(Space *space, const GArray *proposals);
void agenda_free(Agenda *agenda);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Agenda, agenda_free)

/* Adds parts and further strategies, as far as it can, until each of `workers` has an entry. */
void agenda_fill(Agenda *agenda, unsigned workers);

/* What `worker` runs next. `current` is NULL, or the open entry that it has been running. */
Turn agenda_next_turn(Agenda *agenda, uint32_t worker, Entry *current);

/* The entry's search has ended, and the entry is not to run again. */
void agenda_close(Agenda *agenda, Entry *entry);

/* The entry's search was lost through no fault of its own. It is dealt again, but not for ever. */
void agenda_lose(Agenda *agenda, Entry *entry);

unsigned agenda_open_count(const Agenda *agenda);

/* Whether some open entry is not running. */
bool agenda_has_waiting(const Agenda *agenda);
