/* What the ranges of a program's variables say about a term, under any owner and version. Variables
 * that the program does not have are passed over. */
#pragma once

#include "shared/program/program.h"

/* The range of a variable, or of a cell as it was before any store to its array; for any other
 * term, true. */
Term program_range_of(const Program *program, Term read);

/* The ranges of all that `term` reads. */
Term program_ranges(const Program *program, Term term);
