/* The words and signs of a .dbp file. After the first fault nothing is accepted any more. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned line, column;
} TextPlace;

typedef struct {
    const char *at; /* the next token */
    TextPlace place;
    char *fault; /* "LINE:COLUMN: cause"; the owner frees it */
} Tokens;

Tokens tokens_new(const char *text);

G_GNUC_PRINTF(3, 4) void tokens_fail(Tokens *tokens, TextPlace place, const char *format, ...);

/* Whether a sign, or a keyword in any letter case, comes next. */
bool tokens_are_at(const Tokens *tokens, const char *token);
bool tokens_accept(Tokens *tokens, const char *token);
void tokens_expect(Tokens *tokens, const char *token);

/* Whether a name and then "->" come next. */
bool tokens_are_at_pair(const Tokens *tokens);

/* These return interned text, which is empty after a fault. */
const char *tokens_name(Tokens *tokens);
const char *tokens_quoted(Tokens *tokens);

/* Fails unless the text has ended. */
void tokens_expect_end(Tokens *tokens, const char *alternatives);
