/* What a crew has spent on guesses that failed. A crew is the searches of one strategy, with
 * different seeds.
 *
 * Its members meet the same loops, so a vocabulary that fails for one mostly fails for all. They
 * therefore have one budget for failures, and each pays a part. What succeeds reaches the others as
 * triples. A false entry can only make a search try less, or more. */
#pragma once

#include "portfolio/engine.h"

typedef struct Ledger Ledger;

/* The port outlives the result. */
Ledger *ledger_new(Port *port, const Strategy *strategy);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Starts again from nothing, for the next form of the program. */
void ledger_turn_page(Ledger *ledger);

/* Tells the crew of work for one kind of guess. A negative amount takes some back. */
void ledger_book(Ledger *ledger, unsigned kind, double work_ms);

/* The sum of what the others have booked. */
double ledger_of_others(Ledger *ledger, unsigned kind);
