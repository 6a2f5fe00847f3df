/* Random programs made of what the thread-modular analysis has rules for: locks of several kinds,
 * tickets, shares, fresh objects, and threads that are created and joined in loops. Now and then an
 * idiom has a slip, so that each rule meets programs that nearly follow it. */
#pragma once

#include "tests/support/draft.h"

enum { IDIOM_KINDS = 16 };

typedef struct {
    Draft draft; /* `array` is guarded by `cell_locks`; `counter` hands out tickets */
    Term cell_locks, readers, writer, semaphore;
    Term links;        /* by object: another object, or 0 */
    unsigned kinds[3]; /* the idioms that this program uses */
} Idioms;

static inline const Idioms *idioms_of(const Cursor *cursor) {
    return (const Idioms *)cursor->draft;
}
static inline bool idioms_slip(const Cursor *cursor) { return draft_one_in(cursor->draft, 7); }

void idioms_add_failures(const Cursor *cursor);
void idioms_write_use(Cursor *cursor);
void idioms_write_statement(Cursor *cursor);

/* A sealed program with many probes, of which any number may fail. */
Program *idioms_program(GRand *random);
