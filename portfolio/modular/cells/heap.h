/* What each cell of memory may hold: a shared scalar, or an element at constant indices of an array
 * that is shared or belongs to the first thread. */
#pragma once

#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/model.h"

typedef struct {
    Term cell;
    GPtrArray *values; /* Term: the few constants that it may hold; NULL if it is *loose* */
    Interval stored;   /* all that it has been set to, apart from additions to its own value */
    /* Of those additions: */
    bool has_stale_addition; /* one adds to a value that was read in an earlier step */
    unsigned width;          /* they wrap at no fewer bits than this; 0 if they never wrap */
    bool is_freed_by_others; /* a thread may set it to 0 without holding it as a lock */
    Term bound;              /* NULL, or a formula that holds of the cell at all times */
} Slot;

/* An assignment to a cell or a local. */
typedef struct {
    Term place, value;
} Change;

typedef struct {
    const Model *model;
    GHashTable *slots;    /* Term -> Slot */
    GHashTable *pointers; /* an object's number, as a Term -> the slots of the pointers within it */
    GPtrArray *lives;     /* Slot: those that say whether a block is live */
    bool has_grown;       /* some slot has got another value, or has become loose */
} Heap;

Heap *heap_new(const Model *model);
void heap_free(Heap *heap);

/* Whether a variable consists of cells. */
bool heap_holds(const Heap *heap, Term variable);

/* NULL if the term is no cell. */
Slot *heap_slot(Heap *heap, Term term);

/* From now on the cell holds a value in this range, and no other. */
void heap_set(Slot *slot, Interval range);

/* It may also hold a value in this range. */
void heap_add(Heap *heap, Slot *slot, Interval range);
void heap_loosen(Heap *heap, Slot *slot);

/* Whether, after the changes (of Change), each block that may be live is reached through cells
 * that have only one value, from such a cell or from a local among the changes. */
bool heap_is_anchored(Heap *heap, const GArray *changes);
