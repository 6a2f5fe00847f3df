/* Formulas of linear temporal logic, whose atoms are C expressions in double quotes.
 *
 * From the loosest to the tightest: `->` (or `==>`), `||`, `&&`, then `U`, `R` and `W`, then `!`,
 * `G`, `F` and `X`. Operators may be run together, as in FG"p". */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_LTL_NODES = 128 };

/* Each kind is followed by its dual. */
typedef enum {
    LTL_TRUE,
    LTL_FALSE,
    LTL_ATOM, /* number `left` */
    LTL_NOT_ATOM,
    LTL_AND,
    LTL_OR,
    LTL_UNTIL,
    LTL_RELEASE,
} LtlKind;

/* Operands have lower numbers, and node i ^ 1 is the negation of node i. */
typedef struct {
    LtlKind kind;
    uint32_t left, right;
} LtlNode;

typedef struct {
    LtlNode nodes[MAX_LTL_NODES];
    uint32_t node_count;
    uint32_t root;
    GPtrArray *atoms; /* char *: the distinct texts, in the order in which they first occur */
    GArray *offsets;  /* size_t: where in the formula that is */
    bool has_next;    /* X was read as if it were not there, so the nodes mean something else */
} Ltl;

typedef struct {
    size_t offset;
    const char *cause;
} LtlFault;

/* NULL, with `fault` set, if the text is malformed or too large. */
Ltl *ltl_parse(const char *text, LtlFault *fault);
void ltl_free(Ltl *ltl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ltl, ltl_free)

/* Whether the atom is known to have this value at this position. */
typedef bool (*LtlWord)(void *context, size_t position, uint32_t atom, bool value);

/* Whether the formula is sure to hold of the word whose positions from `loop_start` up to `length`,
 * at least one, repeat for ever. */
bool ltl_holds(const Ltl *ltl, size_t length, size_t loop_start, LtlWord word, void *context);
