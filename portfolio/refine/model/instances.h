/* The threads that a search makes room for, and the variables that it adds to tell them apart.
 *
 * Each create step of each instance gets a slot for its child, or `cap` slots if it lies in a loop.
 * Recursive creation goes `cap` deep. A slot is used again once its thread has been joined. */
#pragma once

#include "portfolio/reduction/thread_set.h"
#include "shared/program/liveness.h"

typedef struct {
    /* The owner of its locals in formulas. In a run, threads that share a slot have other names. */
    ThreadName name;
    RoutineId routine;
    unsigned parent;
    StepId origin; /* the create step; NO_ID for main */
    bool recurs;   /* a run may put several threads into this slot */
} Instance;

typedef struct {
    /* The program with the added variables. They are numbered alike for every cap, and for a
     * program and its relaxed copy. */
    Program program;
    VariableId first_added;
    Term any_index; /* see invariants/instance.h */
    Liveness *liveness;
    Instance slots[MAX_THREADS];
    unsigned count;
    VariableId *start_value;   /* by local: the input that gives it an arbitrary start */
    VariableId *first_id;      /* by create step: the first local that keeps the child's id */
    VariableId *fresh_counter; /* by routine: the local that holds its next fresh number */
    uint32_t *first_fresh;     /* by step: how many fresh numbers the steps before it draw */
} Instances;

Instances *instances_new(const Program *program, unsigned cap);
void instances_free(Instances *instances);

/* The slots for the children that `thread` creates by `step`. */
ThreadSet instances_children(const Instances *instances, unsigned thread, StepId step);

/* A variable as the thread in this slot reads it. */
Term instances_variable(const Instances *instances, unsigned thread, VariableId variable);

/* Fresh numbers are split among the slots by their remainder, so drawing one commutes with all that
 * other threads do. A step that can be taken only once draws constants; any other counts. */
bool instances_step_counts(const Instances *instances, unsigned thread, const Step *step);
Number instances_fresh_constant(const Instances *instances, unsigned thread, StepId step,
                                uint32_t index);
Number instances_first_counted(const Instances *instances, unsigned thread);
