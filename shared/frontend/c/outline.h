/* Where the source declares what. Bitcode leaves a few questions open that this answers; since it
 * takes a second run of clang, it is read only for a program that raises one. */
#pragma once

#include "shared/frontend/translate.h"

typedef enum {
    DECLARED_FUNCTION,
    DECLARED_STATIC, /* also an enumeration constant that is used */
    DECLARED_LOCAL,
    DECLARED_UNUSED, /* any other enumeration constant */
} DeclarationKind;

typedef struct Declaration {
    DeclarationKind kind;
    const char *name;
    const struct Declaration *function; /* in which it stands, or NULL */
    Position at, end;                   /* of its name and its last token */
    Position block;                     /* where the statement begins that bounds its scope */
    bool has_choice;                    /* some part of it may not be evaluated */
    bool has_initialiser;
} Declaration;

typedef struct {
    const Declaration *function;
    Position begin, brace, end;
    bool is_const;
} CompoundLiteral;

typedef struct {
    GPtrArray *declarations; /* Declaration, outer ones first */
    /* Position: constant shifts of a negative number, and divisions by -1, that may overflow. clang
     * folds them without saying whether they do. */
    GArray *silent_overflows;
    GArray *dropped_reads; /* Position: of a structure that nothing uses; clang emits no access */
    GArray *literals;      /* CompoundLiteral, of those in functions */
    bool is_complete;
} Outline;

Outline *outline_read(const Task *task);
void outline_free(Outline *outline);

/* Functions are given by their names in the bitcode. */
bool declaration_is_function(const Declaration *declaration, const char *symbol);
bool declaration_is_local_of(const Declaration *declaration, const char *function);

/* The local of that name which stands at that line and column of the function, or NULL. */
const Declaration *outline_local(const Outline *outline, const char *function, const char *name,
                                 Position at);

/* The innermost function, or else anything but a function, around a position; or NULL. */
const Declaration *outline_around(const Outline *outline, Position position, bool is_function);

/* These compare lines and columns, not files. */
static inline bool place_equals(Position first, Position second) {
    return first.line == second.line && first.column == second.column;
}
static inline bool place_is_before(Position first, Position second) {
    return first.line < second.line || (first.line == second.line && first.column < second.column);
}
