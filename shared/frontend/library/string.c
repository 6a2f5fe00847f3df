/* Strings, character by character. */
#include "shared/frontend/library/model.h"

#include <stdlib.h>
#include <string.h>

size_t strlen(const char *text) { return length_of(text); }
size_t strnlen(const char *text, size_t limit) { return bounded_length(text, limit); }

/* Copies at most `limit` characters and no terminator; returns how many. */
static size_t copy_characters(char *to, const char *from, size_t limit) {
    size_t count = 0;
    for (; count < limit; count++) {
        char character = from[count];
        if (character == '\0') {
            break;
        }
        to[count] = character;
    }
    __facet_apart(to, from, count + (count < limit));
    return count;
}

static char *copy_string(char *to, const char *from, size_t limit) {
    char *end = to + copy_characters(to, from, limit);
    end_string(end);
    return end;
}

char *stpcpy(char *to, const char *from) { return copy_string(to, from, SIZE_MAX); }

char *strcpy(char *to, const char *from) {
    copy_string(to, from, SIZE_MAX);
    return to;
}

char *strncpy(char *to, const char *from, size_t size) {
    for (size_t i = copy_characters(to, from, size); i < size; i++) {
        to[i] = '\0';
    }
    return to;
}

char *strncat(char *to, const char *from, size_t limit) {
    copy_string(to + length_of(to), from, limit);
    return to;
}

char *strcat(char *to, const char *from) {
    copy_string(to + length_of(to), from, SIZE_MAX);
    return to;
}

static char *duplicate(const char *text, size_t length) {
    char *copy = malloc(length + 1);
    copy_string(copy, text, length);
    return copy;
}

char *strdup(const char *text) { return duplicate(text, length_of(text)); }
char *strndup(const char *text, size_t limit) {
    return duplicate(text, bounded_length(text, limit));
}

static int compared_value(unsigned char character, bool ignores_case) {
    if (ignores_case && character >= 'A' && character <= 'Z') {
        return character - 'A' + 'a';
    }
    return character;
}

static int compare(const char *left, const char *right, size_t limit, bool ignores_case) {
    for (size_t i = 0; i < limit; i++) {
        int first = compared_value((unsigned char)left[i], ignores_case);
        int second = compared_value((unsigned char)right[i], ignores_case);
        if (first != second || first == '\0') {
            return first - second;
        }
    }
    return 0;
}

int strcmp(const char *left, const char *right) { return compare(left, right, SIZE_MAX, false); }
int strncmp(const char *left, const char *right, size_t limit) {
    return compare(left, right, limit, false);
}

int strncasecmp(const char *left, const char *right, size_t limit) {
    return compare(left, right, limit, true);
}

int strcasecmp(const char *left, const char *right) { return compare(left, right, SIZE_MAX, true); }

static char *find(const char *text, char wanted) {
    for (size_t i = 0;; i++) {
        char character = text[i];
        if (character == wanted) {
            return (char *)text + i;
        }
        if (character == '\0') {
            return NULL;
        }
    }
}

char *strchr(const char *text, int wanted) { return find(text, (char)wanted); }

char *strrchr(const char *text, int wanted) {
    for (size_t i = length_of(text) + 1; i > 0; i--) {
        if (text[i - 1] == (char)wanted) {
            return (char *)text + i - 1;
        }
    }
    return NULL;
}

char *strstr(const char *text, const char *wanted) {
    size_t length = length_of(wanted);
    size_t start = 0;
    for (; compare(text + start, wanted, length, false) != 0; start++) {
        if (text[start] == '\0') {
            return NULL;
        }
    }
    return (char *)text + start;
}

/* How many characters at the start are all in the set, or all outside it. */
static size_t span(const char *text, const char *set, bool is_inside) {
    size_t length = 0;
    while (text[length] != '\0' && (find(set, text[length]) != NULL) == is_inside) {
        length++;
    }
    return length;
}

size_t strspn(const char *text, const char *set) { return span(text, set, true); }
size_t strcspn(const char *text, const char *set) { return span(text, set, false); }

char *strpbrk(const char *text, const char *set) {
    const char *found = text + span(text, set, false);
    return *found == '\0' ? NULL : (char *)found;
}

static char *next_token(char *text, const char *separators, char **rest) {
    char *start = text != NULL ? text : *rest;
    start += span(start, separators, true);
    char *end = start + span(start, separators, false);
    *rest = end;
    if (*end != '\0') {
        *end = '\0';
        *rest = end + 1;
    }
    return end == start ? NULL : start;
}

char *strtok_r(char *text, const char *separators, char **rest) {
    return next_token(text, separators, rest);
}

/* All threads share `rest`, so calls from two of them race, as they really do. */
char *strtok(char *text, const char *separators) {
    static char *rest;
    char *token = next_token(text, separators, &rest);
    /* At its end, the text can no longer be reached this way. */
    if (__facet_asked(PROPERTY_VALID_MEMTRACK) && *rest == '\0') {
        rest = "";
    }
    return token;
}

/* glibc's wording for the errors that the models report; any other text is not modelled. */
char *strerror(int error) {
    enum { MAX_LENGTH = 63 };
    switch (error) {
    case 0: return "Success";
    case EPERM: return "Operation not permitted";
    case ENOENT: return "No such file or directory";
    case EAGAIN: return "Resource temporarily unavailable";
    case EBUSY: return "Device or resource busy";
    case EINVAL: return "Invalid argument";
    case ERANGE: return "Numerical result out of range";
    case EDEADLK: return "Resource deadlock avoided";
    case ETIMEDOUT: return "Connection timed out";
    default: break;
    }
    char *text = __facet_allocate_static(MAX_LENGTH + 1, false);
    text[0] = (char)__facet_guess('A', 'Z');
    __facet_terminate(text + MAX_LENGTH);
    return text;
}
