/* The transfers as a system over integers, for ranking functions. Counter n counts the nodes that
 * node n of the present location's graph stands for. */
#pragma once

#include "portfolio/graphs/transfers.h"
#include "portfolio/ranking/fair_system.h"

typedef struct {
    FairSystem system; /* a link's label is its transfer, or NO_ID if it is no step */
    GPtrArray *storage;
} CounterSystem;

/* With `is_fair`, only runs that are weakly fair to each rule count. */
CounterSystem counter_system_new(const RewriteSystem *rules, const Transfers *transfers,
                                 bool is_fair);
void counter_system_clear(CounterSystem *counters);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CounterSystem, counter_system_clear)

/* The counter of a node at a location that is reached; or its value, if it has only one. */
Term counter_at(const Transfers *transfers, uint32_t location, uint32_t node);

/* Appends a term, with counter n as "nN" and the choices of a link as "k1", "k2" and so on. */
void counter_system_print(GString *text, Term term);
