/* Programs whose threads are rows of steps: main starts them all, joins them, and tests a formula.
 */
#pragma once

#include "shared/program/program.h"

typedef struct {
    Term guard;  /* NULL for true */
    Term target; /* a variable, or NULL if nothing is assigned */
    Term value;
} RowStep;

/* An unsealed program with only main. */
Program *rows_new(void);

/* A shared integer from `low` to `high` that starts with any such value. */
Term rows_add_variable(Program *program, const char *name, Number low, Number high);

void rows_add_thread(Program *program, size_t length, const RowStep *steps);

/* Writes main, whose assertion fails where `is_bad` holds, and seals the program. */
void rows_finish(Program *program, Term is_bad);
