/* A program, as every engine sees it: one control-flow graph of atomic steps for each kind of
 * thread.
 *
 * Nothing of the source language is left. Calls are inlined (recursion keeps its stack in arrays),
 * library functions are replaced by their models, and the properties that were asked for have
 * become probes. Memory is split into variables: a scalar for a cell at a fixed place, an array by
 * offset for the cells of one object, an array by object and offset for objects that are made
 * again and again. A pointer is two integers, an object's number and an offset; object 0 is no
 * object. A lock is an ordinary variable, taken by a step whose guard finds it free.
 *
 * A run starts with one thread in routine 0. A thread may take a step that leaves its location if
 * `guard` and `defined` hold for some value of the step's inputs. If it has no such step, it waits,
 * perhaps for ever: so a failed assumption or undefined behaviour stops only that thread. All terms
 * of a step are read in the state before it, and its assignments happen at once.
 *
 * A probe is a step that is never taken. It is *on* for a thread that could take it. A state is bad
 * if a STEP_FAIL is on; if two threads have STEP_ACCESS probes on that conflict (access_conflict);
 * or, where no-deadlock is asked, if some thread has not finished and each such thread has a
 * STEP_BLOCKED on or stands before a STEP_JOIN that no finished thread matches.
 *
 * For PROPERTIES_LIVENESS a run ends when a thread reaches a LOCATION_STOPPED, and a counterexample
 * is a fair, infinite run with finitely many spurious steps: see Temporal. */
#pragma once

#include <glib.h>
#include <stdio.h>

#include "shared/program/property.h"
#include "shared/term/term.h"

typedef uint32_t StepId;
typedef uint32_t LocationId;
typedef uint32_t RoutineId;

/* No step, location, routine or variable. */
#define NO_ID UINT32_MAX

/* `count` times NO_ID; free it with g_free. */
uint32_t *ids_new(size_t count);

/* All strings in a program are interned (g_intern_string). Line 0 is no position. */
typedef struct {
    const char *file;
    uint32_t line;
    uint32_t column;
} Position;

typedef enum {
    VARIABLE_SHARED,
    VARIABLE_LOCAL, /* each thread of `routine` has its own */
    /* The rest are inputs: never assigned, and chosen anew each time that a step reads them. */
    VARIABLE_INPUT, /* any value in range */
    VARIABLE_GUESS, /* likewise, but for a value that is not modelled: no FALSE may rest on it */
    VARIABLE_FRESH, /* a number, at least FIRST_FRESH, that the run has not drawn before. Programs
                       treat these as opaque names, so an engine may pick any one such number. */
} VariableKind;

/* Objects and threads that exist at most once have constant numbers below this. */
#define FIRST_FRESH 1000000

/* What a variable means for valid-memtrack or a temporal formula; ROLE_NONE throughout if neither
 * is asked. A variable with a role is never dead. */
typedef enum {
    ROLE_NONE,
    ROLE_POINTER,    /* holds the numbers of objects that are pointed to from inside `object` */
    ROLE_LIVE_BLOCK, /* is not 0 while `object` is a block on the heap that has not been freed */
    ROLE_OBSERVED, /* an atom reads it, so no two writes to such variables are merged or swapped */
} VariableRole;

enum {
    OBJECT_NONE = 0,     /* a pointer that is always reachable */
    OBJECT_INDEXED = -1, /* the variable is an array, and its first index is the object */
};

typedef struct {
    const char *name; /* for people; not unique. That of a guess may be a phrase that says why. */
    Sort sort;
    VariableKind kind;
    RoutineId routine; /* of a VARIABLE_LOCAL */
    /* Every integer in it lies in this range, in every run that respects `defined`. */
    Number low, high;
    Term initial; /* without variables; NULL for an arbitrary value in range */
    bool is_named_in_source;
    bool counts_others; /* a hint: no STEP_FAIL that needs it above 0 is on for a lone thread */
    VariableRole role;
    int32_t object;
} Variable;

typedef enum {
    LOCATION_PLAIN,
    LOCATION_ATOMIC,   /* while a thread stands here, no other takes a step */
    LOCATION_FINISHED, /* the thread has returned, and can be joined */
    LOCATION_STOPPED, /* after abort, exit or the return from C's main: never joined, not blocked */
} LocationKind;

typedef struct {
    RoutineId routine;
    LocationKind kind;
    /* The rest is set by program_seal. */
    StepId first_step; /* the steps and probes that leave here have consecutive ids */
    uint32_t step_count;
    bool is_loop_head;  /* every cycle passes through one */
    bool is_in_loop;    /* lies on a cycle */
    uint32_t component; /* the same for two locations exactly if each can reach the other */
} Location;

typedef enum {
    STEP_MOVE,
    STEP_CREATE, /* also starts a thread */
    STEP_JOIN,   /* takes any finished thread whose id and result sorts match, and removes it. Its
                    guard is true, it has no assignments, and no other step leaves its location. */
    /* Probes; `to` is NO_ID. */
    STEP_FAIL,
    STEP_ACCESS,
    STEP_BLOCKED,
} StepKind;

typedef struct {
    VariableId variable;
    Term value;
} Assignment;

/* A line of the source that a step executes, kept to explain counterexamples and for nothing else:
 * a note keeps no variable alive. Its terms are read before the step, like all others. */
typedef struct {
    Position position;
    Term condition;   /* whether the step passes this way */
    const char *name; /* what is assigned, or the library function that is called; may be NULL */
    Term index;       /* NULL, or what to show for the "[]" in `name` */
    Term value;       /* NULL, or the value assigned; for a pointer, its offset */
    Term object;      /* NULL, or the object of the pointer assigned or passed to the library */
    bool is_call;
} Note;

/* The bytes from `offset` up to `offset + size` of `object`. */
typedef struct {
    uint32_t region; /* accesses in different regions never overlap */
    Term object, offset, size;
    bool is_write;
    bool is_atomic; /* an atomic operation, or within an atomic section */
} Access;

typedef struct {
    StepKind kind;
    LocationId from, to;
    Term guard;
    /* False where the step has undefined behaviour of a kind that was not asked about. A proof may
     * take it as true throughout (see program_relax); a counterexample must respect it. */
    Term defined;
    const Assignment *assignments; /* to distinct variables */
    uint32_t assignment_count;
    const Note *notes;
    uint32_t note_count;
    Position position;
    bool is_spurious; /* a spurious wake-up or compare-exchange failure */
    /* For PROPERTIES_LIVENESS. The step that saves a frame for a recursive call has a number of its
     * own, from 1; the step that restores that frame has the negative. Both are unconditional. */
    int32_t call;

    /* STEP_CREATE and STEP_JOIN. Ids are tuples, and need not be unique. */
    const Term *thread_id;
    uint32_t thread_id_length;
    RoutineId started;
    const Term *arguments; /* one for each parameter of `started` */
    uint32_t argument_count;
    const VariableId
        *results; /* receive the joined thread's results; if none, any thread matches */
    uint32_t result_count;

    /* STEP_FAIL. With `violated` 0 the run has reached something that is not modelled, which bars
     * TRUE but is no FALSE. With PROPERTY_VALID_MEMTRACK the guard is only necessary: the probe is
     * on if, after its assignments, a live block cannot be reached (see VariableRole). */
    PropertySet violated;
    /* For people: what goes wrong (STEP_FAIL), is accessed (STEP_ACCESS) or awaited (STEP_BLOCKED).
     */
    const char *message;

    Access access; /* STEP_ACCESS */

    /* The rest is set by program_seal. Both lists are sorted, and cover all terms but the notes'.
     */
    StepId id;
    const VariableId *reads; /* inputs too */
    uint32_t read_count;
    const VariableId *writes;
    uint32_t write_count;
} Step;

typedef struct {
    const char *name;
    LocationId entry;
    const VariableId *parameters; /* locals */
    uint32_t parameter_count;
    const VariableId *results; /* locals, read when the thread is joined */
    uint32_t result_count;
    bool is_single; /* no run starts it twice; set by program_seal */
    bool must_end;  /* PROPERTY_THREAD_TERMINATION is asked of its threads */
} Routine;

/* Which infinite runs are counterexamples. For thread-termination, one thread of a routine that
 * `must_end` takes infinitely many steps. For LTL, a run that ends, or in which every thread has a
 * STEP_BLOCKED on or waits to join, repeats its last state for ever. */
typedef struct {
    Fairness fairness;
    /* NULL, or what a counterexample satisfies (see ltl.h): the user's own fairness constraints,
     * and the negation of an LTL property. Interned. */
    const char *formula;
    const Term *atoms; /* over shared variables, as ltl_parse numbers them */
    uint32_t atom_count;
} Temporal;

/* A graph-rewriting system, in place of steps. Both are NULL for any other program. */
typedef struct {
    const char *text; /* of a .dbp file */
    const char *path;
} RewritingSource;

typedef struct {
    GArray *variables;       /* Variable */
    GArray *locations;       /* Location */
    GArray *steps;           /* Step */
    GArray *routines;        /* Routine */
    GPtrArray *object_names; /* by constant object number, for people; entries may be NULL */
    PropertySet properties;
    Temporal temporal;
    RewritingSource rewriting;
    Position weak_order; /* an atomic operation weaker than seq_cst that TRUE would rest on */
    GPtrArray *storage;  /* owns the lists inside steps and routines */
} Program;

static inline Variable *program_variable(const Program *program, VariableId id) {
    return &g_array_index(program->variables, Variable, id);
}
static inline Location *program_location(const Program *program, LocationId id) {
    return &g_array_index(program->locations, Location, id);
}
static inline Step *program_step(const Program *program, StepId id) {
    return &g_array_index(program->steps, Step, id);
}
static inline Routine *program_routine(const Program *program, RoutineId id) {
    return &g_array_index(program->routines, Routine, id);
}
static inline bool step_is_probe(const Step *step) { return step->kind >= STEP_FAIL; }
static inline bool step_writes(const Step *step, VariableId variable) {
    for (uint32_t i = 0; i < step->write_count; i++) {
        if (step->writes[i] == variable) {
            return true;
        }
    }
    return false;
}
static inline bool variable_is_input(const Variable *variable) {
    return variable->kind >= VARIABLE_INPUT;
}

Program *program_new(PropertySet properties);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* These copy their argument, with its lists and strings. A NULL guard or `defined` means true.
 * Adding moves the elements of that kind, so keep ids, not pointers. */
VariableId program_add_variable(Program *program, const Variable *variable);
LocationId program_add_location(Program *program, RoutineId routine, LocationKind kind);
RoutineId program_add_routine(Program *program, const Routine *routine);
void program_add_step(Program *program, const Step *step);

/* A copy of `size` bytes that lives as long as the program. */
const void *program_keep(Program *program, const void *bytes, size_t size);

/* Sorts the steps by source location (keeping their order otherwise), computes the derived fields
 * and asserts that the program is well formed. Call it after any change. */
void program_seal(Program *program);

/* The same without the check, for a run of changes that ends with program_seal. */
void program_reseal(Program *program);

/* NULL if the program, sealed or not, is well formed; else what is wrong with it (interned). */
const char *program_fault(const Program *program);

/* Calls `visit` for each term of a step but those of its notes. */
void step_visit_terms(const Step *step, TermVisitor visit, void *context);

/* The term for a variable in the program's own steps. */
Term program_term(const Program *program, VariableId variable);

/* A term of a step, as thread `owner` reads it: locals and inputs get that owner. */
Term program_instantiate(const Program *program, Term term, ThreadName owner);

/* The condition under which two accesses of different threads race; the terms are used as given. */
Term access_conflict(const Access *first, const Access *second);

/* Appends a term under the program's own names. */
void program_print_term(GString *text, const Program *program, Term term);

/* Writes the whole program as text, for people who work on facet. */
void program_dump(const Program *program, FILE *file);
