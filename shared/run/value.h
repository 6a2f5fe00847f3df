/* The values of a replay: numbers, and arrays that share their unchanged parts. */
#pragma once

#include "shared/term/term.h"

typedef enum {
    VALUE_EXACT,
    VALUE_LOW_BITS, /* too large for a Number, which holds its low 128 bits */
    VALUE_LOST,     /* depends on more of such a number than that */
} Precision;

typedef struct Cell Cell;

/* An array is `cells` over a background. Whoever holds a Value holds a reference to both. */
typedef struct {
    Number number; /* of an integer or Boolean */
    Cell *background;
    Cell *cells;
    Precision precision;
} Value;

static inline Value value_of_number(Number number) { return (Value){.number = number}; }
static inline bool value_is_array(Value value) { return value.background != NULL; }

Value value_retain(Value value);
void value_release(Value value);

/* These take over the references that they are given. Time is logarithmic in the number of cells.
 */
Value value_filled(Value element);
Value value_store(Value array, Number index, Value element);

/* The result is borrowed from the array. */
Value value_select(Value array, Number index);

bool value_equal(Value left, Value right);

/* Calls `visit` for each cell that has been stored. */
typedef void (*CellVisitor)(Number index, Value element, void *context);
void value_visit_cells(Value array, CellVisitor visit, void *context);

/* Calls `visit` for each number that the value holds, at any depth, its backgrounds included. */
typedef void (*NumberVisitor)(Number number, void *context);
void value_visit_numbers(Value value, NumberVisitor visit, void *context);

/* A set of numbers. `number_set_add` says whether the number is new. */
GHashTable *number_set_new(void);
bool number_set_add(GHashTable *set, Number number);
bool number_set_has(GHashTable *set, Number number);
