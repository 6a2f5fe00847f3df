/* The state of a replay: its threads, and the values of their variables. */
#pragma once

#include "shared/run/evaluator.h"
#include "shared/run/replay.h"

typedef struct {
    ThreadName name;
    LocationId location;
    char *id;              /* as text; NULL for the first thread, which cannot be joined */
    GHashTable *variables; /* VariableId -> Value *: its locals, from their first use on */
    GHashTable *creations; /* StepId -> how often it has taken that STEP_CREATE */
    bool is_blocked;       /* the schedule has shown a STEP_BLOCKED that is on */
} Thread;

struct Machine {
    const Program *program;
    GHashTable *threads;   /* ThreadName -> Thread *, until it is joined */
    uint32_t atomic_count; /* of threads at a LOCATION_ATOMIC */
    GHashTable *shared;    /* VariableId -> Value *, from their first use on */
    GHashTable *inputs;    /* likewise, for the present move */
    GHashTable *initial;   /* a variable's term, with its owner -> Value *: the bound starts */
    GHashTable *drawn;     /* a set of numbers */
    GHashTable *reserved;  /* the fresh numbers that the schedule binds, now or later */
    Number next_fresh;
    Thread *reader; /* whose locals `evaluator` reads */
    Evaluator *evaluator;
    Evaluator *constants; /* for terms without variables */
};

/* Starts with the first thread. Nothing of `schedule` is bound yet. */
Machine *machine_new(const Program *program, const Schedule *schedule);
void machine_free(Machine *machine);

/* These return NULL, or why the binding is not allowed. */
const char *machine_bind_initial(Machine *machine, const Binding *binding);
const char *machine_bind_input(Machine *machine, const Binding *binding);
void machine_forget_inputs(Machine *machine);

/* NULL if no such thread is there. */
Thread *machine_thread(const Machine *machine, ThreadName name);

/* All threads, in a list that the caller frees. */
GPtrArray *machine_threads(const Machine *machine);

/* Takes over `id`. */
Thread *machine_start_thread(Machine *machine, ThreadName name, RoutineId routine, char *id);
void machine_move_thread(Machine *machine, Thread *thread, LocationId location);
bool machine_is_atomic(const Machine *machine, const Thread *thread);

/* Lends a variable's value. */
Value machine_read(Machine *machine, Thread *thread, VariableId variable);

/* Takes over `value`. */
void machine_write(Machine *machine, Thread *thread, VariableId variable, Value value);

/* The caller releases the result. */
Value machine_value(Machine *machine, Thread *thread, Term term);

/* Whether a live block cannot be reached, in the sense of VariableRole. */
bool machine_has_lost_block(Machine *machine);
