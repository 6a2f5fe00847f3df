#include "shared/rewriting/tokens.h"

#include <string.h>

void tokens_fail(Tokens *tokens, TextPlace place, const char *format, ...) {
    if (tokens->fault == NULL) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *cause = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        tokens->fault = g_strdup_printf("%u:%u: %s", place.line, place.column, cause);
    }
    tokens->at = "";
}

static void move(Tokens *tokens, size_t length) {
    for (; length > 0; length--) {
        bool ends_line = *tokens->at++ == '\n';
        tokens->place.line += ends_line;
        tokens->place.column = ends_line ? 1 : tokens->place.column + 1;
    }
}

/* Passes over a token of this length, and the space and comments after it. */
static void pass(Tokens *tokens, size_t length) {
    for (move(tokens, length);;) {
        move(tokens, strspn(tokens->at, " \t\r\n\f"));
        if (strncmp(tokens->at, "//", 2) == 0) {
            move(tokens, strcspn(tokens->at, "\r\n"));
        } else if (strncmp(tokens->at, "/*", 2) != 0) {
            return;
        } else if (strstr(tokens->at + 2, "*/") == NULL) {
            tokens_fail(tokens, tokens->place, "this comment has no end");
        } else {
            move(tokens, (size_t)(strstr(tokens->at + 2, "*/") + 2 - tokens->at));
        }
    }
}

Tokens tokens_new(const char *text) {
    Tokens tokens = {text, {1, 1}, NULL};
    pass(&tokens, 0);
    return tokens;
}

static size_t name_length(const char *at) {
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_' || (unsigned char)at[length] >= 0x80) {
        length++;
    }
    return length;
}

static void fail_expecting(Tokens *tokens, const char *expected) {
    if (*tokens->at == '\0') {
        tokens_fail(tokens, tokens->place, "expected %s, but the file ends", expected);
    } else {
        tokens_fail(tokens, tokens->place, "expected %s, but found '%.*s'", expected,
                    (int)CLAMP(name_length(tokens->at), 1, 40), tokens->at);
    }
}

bool tokens_are_at(const Tokens *tokens, const char *token) {
    return g_ascii_strncasecmp(tokens->at, token, strlen(token)) == 0 &&
           (name_length(token) == 0 || name_length(tokens->at) == strlen(token));
}

bool tokens_accept(Tokens *tokens, const char *token) {
    bool is_there = tokens_are_at(tokens, token);
    if (is_there) {
        pass(tokens, strlen(token));
    }
    return is_there;
}

void tokens_expect(Tokens *tokens, const char *token) {
    if (!tokens_accept(tokens, token)) {
        g_autofree char *expected = g_strdup_printf("'%s'", token);
        fail_expecting(tokens, expected);
    }
}

bool tokens_are_at_pair(const Tokens *tokens) {
    Tokens ahead = {tokens->at, tokens->place, NULL};
    pass(&ahead, name_length(ahead.at));
    g_free(ahead.fault);
    return name_length(tokens->at) > 0 && tokens_are_at(&ahead, "->");
}

static const char *take(Tokens *tokens, size_t skipped, size_t length) {
    g_autofree char *text = g_strndup(tokens->at + skipped, length);
    pass(tokens, length + (2 * skipped));
    return g_intern_string(text);
}

const char *tokens_name(Tokens *tokens) {
    if (name_length(tokens->at) == 0) {
        fail_expecting(tokens, "a name");
    }
    return take(tokens, 0, name_length(tokens->at));
}

const char *tokens_quoted(Tokens *tokens) {
    size_t length = *tokens->at == '"' ? strcspn(tokens->at + 1, "\"\n") : 0;
    if (*tokens->at != '"' || tokens->at[length + 1] != '"') {
        fail_expecting(tokens, "a name in double quotes, on one line");
        return "";
    }
    return take(tokens, 1, length);
}

void tokens_expect_end(Tokens *tokens, const char *alternatives) {
    if (*tokens->at != '\0') {
        fail_expecting(tokens, alternatives);
    }
}
