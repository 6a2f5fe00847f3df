/* The joint effect of steps that follow one another, in terms of the state before the first. */
#pragma once

#include "shared/program/liveness.h"

/* How far a path has come in the pattern that makes it safe to run at once (see merge.c). */
typedef enum { PHASE_PRIVATE, PHASE_LOCKING, PHASE_COMMITTED } Phase;

typedef struct Link Link;

typedef struct {
    LocationId root;    /* where it starts */
    const Link *trail;  /* its conditions and notes, latest first */
    const Link *guess;  /* the latest link that read a guess */
    Assignment *values; /* sorted; without dead locals */
    uint32_t value_count;
    uint32_t note_count;
    uint32_t depth;     /* of its deepest term */
    const Step *create; /* NULL, or the create that it has passed, read at the root */
    Position position;
    bool has_input, is_spurious;
    /* Kept by the caller. */
    Phase phase;
    bool has_written;  /* something that other threads can see */
    bool has_observed; /* written something that an atom reads */
    bool has_let_go;   /* of a pointer, after which another thread may lose the block */
    bool has_rivals;   /* some other step or probe leaves a location that it has passed */
} Path;

/* Paths share their trails, which last as long as this. */
typedef struct {
    Program *program;         /* read, and given more inputs */
    const Liveness *liveness; /* without roles */
    GPtrArray *memory;
} Paths;

static inline void path_clear(Path *path) { g_free(path->values); }

/* NULL if the path leaves the variable as it was. */
Term path_value(const Path *path, VariableId variable);

/* A term at the end of the path, as read at its root; its inputs are not kept apart. */
Term path_read(const Path *path, Term term);

/* The path with one more step, or with a probe at its end. `composed` is that step as read at the
 * root. False if it plainly cannot be taken. */
bool path_extend(Paths *paths, const Path *path, const Step *step, Path *longer, Step *composed);

/* The number of links that two paths from one root have in common. */
uint32_t path_common_length(const Path *first, const Path *second);

/* One path that does what either does. False if no plain condition tells them apart. */
bool path_unite(Paths *paths, const Path *first, const Path *second, Path *both);

/* Whether the path can always be taken, and changes nothing. */
bool path_is_idle(const Path *path);

/* Adds the path to `target` as a step that is otherwise like `model`. */
void path_emit(const Path *path, Step model, Program *target);
