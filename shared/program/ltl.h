/* Formulas of linear temporal logic, whose atoms are C expressions in double quotes.
 *
 * From the loosest to the tightest: `->` (or `==>`), `||`, `&&`, then `U`, `R` and `W`, then `!`,
 * `G`, `F` and `X`. Operators may be run together, as in FG"p".
 *
 * A word has a letter for each state of a run, but X counts only some of them as positions. So a
 * formula with X has one more atom, the clock, which changes where a new position begins. If it
 * never changes again, the last position repeats. No formula can thus tell a repeated letter from a
 * single one. */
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
    LTL_NEXT,      /* `left`, which is also `right`, at the next position */
    LTL_DUAL_NEXT, /* the same */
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
    bool has_next;
} Ltl;

/* The clock comes after the atoms that are written out. */
static inline uint32_t ltl_clock(const Ltl *ltl) { return ltl->atoms->len; }
static inline uint32_t ltl_atom_count(const Ltl *ltl) { return ltl->atoms->len + ltl->has_next; }

typedef struct {
    size_t offset;
    const char *cause;
} LtlFault;

/* NULL, with `fault` set, if the text is malformed or too large. */
Ltl *ltl_parse(const char *text, LtlFault *fault);
void ltl_free(Ltl *ltl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ltl, ltl_free)

/* Whether the atom is known to have this value in this letter. */
typedef bool (*LtlWord)(void *context, size_t letter, uint32_t atom, bool value);

/* Whether the formula is sure to hold of the word whose letters from `loop_start` up to `length`,
 * at least one, repeat for ever. */
bool ltl_holds(const Ltl *ltl, size_t length, size_t loop_start, LtlWord word, void *context);
