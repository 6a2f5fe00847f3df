/* Questions about one node of clang's syntax tree. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* What the declarations so far have said about names. Both are sets of strings from the tree. */
typedef struct {
    GHashTable *const_types;
    GHashTable *extreme_constants; /* of enumerations that may hold a negative or a huge value */
} SyntaxNames;

void syntax_note_names(SyntaxNames *names, const json_t *node);

/* "" or NULL if there is none. */
const char *syntax_text(const json_t *node, const char *key);
const json_t *syntax_child(const json_t *node, size_t index);

bool syntax_is(const json_t *node, const char *kind);

/* Whether some part of it may not be evaluated. */
bool syntax_is_choice(const json_t *node);

/* Whether its type is const, or an array of that. */
bool syntax_is_const(const SyntaxNames *names, const json_t *node);

/* Whether clang may fold it without saying that it overflows. In a static initialiser it folds
 * const variables too. */
bool syntax_may_overflow_silently(const SyntaxNames *names, const json_t *node, bool is_static);

/* Whether nothing uses the value of that child, given whether anything uses the node's. */
bool syntax_drops_child(const json_t *node, size_t index, bool is_dropped);

/* Whether it reads a structure or a union through a pointer or an index. */
bool syntax_reads_structure(const json_t *node);
