/* One thread on its own, and the ways in which a step or probe of it can turn out. */
#pragma once

#include "portfolio/modular/cells/heap.h"
#include "portfolio/modular/facts/facts.h"

enum { MAX_HELD = 4 };

/* Where a thread stands. Equal stances have equal bytes. */
typedef struct {
    Term held[MAX_HELD]; /* the cells that it holds as locks, or NULL */
    LocationId location;
    uint32_t count;
    /* A value is a constant, a formula that bounds the local, or a cell that it was read from. */
    Change locals[];
} Stance;

static inline size_t stance_size(uint32_t count) {
    return sizeof(Stance) + (count * sizeof(Change));
}

/* What the stance says of a variable; NULL if nothing. */
Term stance_local(const Stance *stance, Term variable);

typedef struct Case Case;

/* Returns false to stop. */
typedef bool (*CaseVisitor)(Case *way, void *context);

/* A way through an action, with a value for each cell that it reads and that is not loose. */
struct Case {
    Heap *heap;
    const Stance *stance;
    const Action *action;
    Number *next_fresh; /* NULL if fresh inputs stay unknown */
    uint64_t work_limit;
    /* The rest is set by case_visit_all. */
    GArray *chosen; /* Change */
    Facts *facts;   /* the guard, and the bounds on what has no value */
};

/* Visits cases that cover all in which the guard holds. An index that has only a few values takes
 * each in turn. False if the visitor or the limit stopped it. */
bool case_visit_all(Case *way, CaseVisitor visit, void *context);

/* The term, with each variable and cell replaced that has a value in this case. */
Term case_value(const Case *way, Term term);

/* Appends (of Change) what the action assigns to cells. False if an index is not known. */
bool case_changes(const Case *way, GArray *changes);
