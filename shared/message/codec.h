/* Programs, schedules and triples as MessagePack, for other processes.
 *
 * Decoding takes any bytes at all, and checks all that it reads. Shared subterms are written once,
 * and thread names as their paths of creation. */
#pragma once

#include "shared/message/expense.h"
#include "shared/message/triple.h"
#include "shared/run/schedule.h"

#define CODEC_ERROR g_quark_from_static_string("facet-codec-error")

/* The result is sealed, and has the numbers of the original, which was sealed too. */
GBytes *program_encode(const Program *program);
Program *program_decode(GBytes *bytes, GError **error);

/* Whether the moves make sense for a program is for `replay` to say. */
GBytes *schedule_encode(const Schedule *schedule);
Schedule *schedule_decode(GBytes *bytes, GError **error);

/* A decoded triple has Boolean formulas of moderate depth. If `program` is not NULL, their
 * variables are its own, with the right sorts, and the step is its own or NO_ID. Equal triples have
 * equal bytes. */
GBytes *triple_encode(const Triple *triple);
bool triple_decode(const Program *program, GBytes *bytes, Triple *triple);

/* No bytes decode both as an expense and as a triple. */
GBytes *expense_encode(const Expense *expense);
bool expense_decode(GBytes *bytes, Expense *expense);
