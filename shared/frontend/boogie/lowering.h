/* From a checked tree to a program: one step for each statement, with calls inlined.
 *
 * A routine is first drawn as a graph of nodes. A statement leaves the node `here`, which nothing
 * else leaves, and moves `here` on. Its assignments and notes gather until the step is added. */
#pragma once

#include "shared/frontend/boogie/syntax.h"

typedef struct {
    bool is_atomic;
    GArray *edges; /* those that leave it */
} Node;

/* One inlined implementation. */
typedef struct {
    GHashTable *nodes; /* by label; and by statement, the node after it */
    Node *exit;
} Frame;

typedef struct {
    Unit *unit;
    Program *program;
    GHashTable *shared;    /* Term, by global binder or function */
    GHashTable *stand_ins; /* Term, by binder: read in place of its variable until the next step */
    GHashTable *in_progress;  /* the functions and procedures that are being inlined */
    GHashTable *routines;     /* RoutineId, by forked procedure */
    List *started;            /* Procedure, by RoutineId */
    GHashTable *thread_types; /* by sort, the text of the one type that ids and results have */
    size_t work;

    /* The routine in hand. */
    RoutineId routine;
    GHashTable *locals; /* Term, by binder */
    Frame *frame;
    Node *here;
    unsigned atomic_depth;

    /* The step in hand. */
    GTree *assignments; /* Term, by VariableId */
    GArray *notes;
    const char *unmodelled; /* NULL, or why the step cannot be written */
} Lowering;

/* graph.c */

/* Counts a piece of work, and refuses a program that inlining blows up. */
void lowering_spend(Lowering *lowering, Position position);

Node *node_new(Lowering *lowering);

/* A later assignment to a variable replaces an earlier one. */
void step_assign(Lowering *lowering, Term variable, Term value);
void step_note(Lowering *lowering, Note note);

/* Adds a step from `here` to `to`, or a probe if `to` is NULL; `here` stays. If something in it was
 * unmodelled, adds a probe that says so instead, and nothing more leaves that node. */
void step_add(Lowering *lowering, Step step, Node *to);

/* Adds a step to a new `here`. */
void step_advance(Lowering *lowering, Step step);

/* Adds a step that does nothing, and makes `to` the new `here`. */
void step_skip_to(Lowering *lowering, Position position, Node *to);

/* Adds a step that opens (1) or closes (-1) an atomic section that need not follow the blocks. */
void step_change_section(Lowering *lowering, Position position, int change);

/* Adds to the program what can be reached from `entry`, and returns its location. */
LocationId graph_emit(Lowering *lowering, Node *entry, const Node *end);

/* lower_expression.c */

Sort lower_sort(const Type *type);
Term lower_variable(Lowering *lowering, const Binder *binder);

/* A new input for the binder, which stands in for it until the next step. */
Term lower_arbitrary(Lowering *lowering, const Binder *binder);

/* A shared map of integers that nothing assigns; the same name gives the same. */
Term lower_fixed_map(Lowering *lowering, const char *name);

Term lower_expression(Lowering *lowering, const Expression *expression);

/* The terms of a list of expressions; they live as long as the unit. */
Term *lower_expressions(Lowering *lowering, const List *expressions);

/* Assigns to a variable or to an element of a map, with a note at `position`. */
void lower_assignment(Lowering *lowering, Position position, const Expression *target, Term value);

/* The conjunction of the binders' where clauses. */
Term lower_where_clauses(Lowering *lowering, const List *binders);

/* lower_statement.c */

/* Adds the probe for an assertion, and returns the guard of the step that passes it. */
Term lower_check(Lowering *lowering, Position position, Term condition, const char *message);

/* Checks the clauses of one kind, or assumes the free ones, one step each. */
void lower_clauses(Lowering *lowering, const List *clauses, ClauseKind kind, const char *message);

void lower_block(Lowering *lowering, const List *block);

/* lower_procedure.c */

void lower_call(Lowering *lowering, const Statement *call);
void lower_fork(Lowering *lowering, const Statement *fork);
void lower_join(Lowering *lowering, const Statement *join);

/* Adds a routine, which is yet to be lowered. */
RoutineId lowering_add_routine(Lowering *lowering, const Procedure *procedure);

/* Runs the procedure as the whole of a thread. */
void lower_thread(Lowering *lowering, const Procedure *procedure);
