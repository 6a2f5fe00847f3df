#include "shared/frontend/c/format.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_FACTOR = 256, MAX_FIELD_WIDTH = 1000000 };

static unsigned stored_size(const char *length, char letter, unsigned pointer_bytes) {
    if (strchr("aefgAEFG", letter) != NULL) {
        return length[0] == 'l' ? 8 : length[0] == 'L' ? 8 + pointer_bytes : 4;
    }
    switch (length[0]) {
    case 'h': return length[1] == 'h' ? 1 : 2;
    case 'l': return length[1] == 'l' ? 8 : pointer_bytes;
    case 'j':
    case 'q':
    case 'L': return 8;
    case 'z':
    case 't':
    case 'p': return pointer_bytes;
    default: return 4;
    }
}

static int encode(const char *flags, const char *length, char letter, unsigned pointer_bytes,
                  bool is_scanning) {
    if (letter != 's' && letter != 'c' && letter != '[') {
        return letter + (int)(SIZE_FACTOR * stored_size(length, letter, pointer_bytes));
    }
    /* What bounds a printed string is its precision. */
    const char *bound = is_scanning ? flags : memchr(flags, '.', (size_t)(length - flags));
    unsigned long width = bound == NULL ? 0 : strtoul(bound + !is_scanning, NULL, 10);
    return (letter == '[' ? 's' : letter) +
           (width > MAX_FIELD_WIDTH ? 0 : SIZE_FACTOR * (int)width);
}

/* The end of a scanf set such as "[^]a]". */
static const char *set_end(const char *set) {
    set += set[1] == '^' ? 2 : 1;
    return *set == '\0' ? set : strchrnul(set + 1, ']');
}

int format_conversion(const char *format, int index, unsigned pointer_bytes, bool is_scanning) {
    for (const char *at = strchr(format, '%'); at != NULL; at = strchr(at, '%')) {
        const char *flags = at + 1;
        const char *length = flags + strspn(flags, "-+ #'*.0123456789");
        const char *letter = length + strspn(length, "hlLqjzt");
        if (*letter == '$' || (is_scanning && *letter == 'm')) {
            return -1;
        }
        int stars = 0;
        for (const char *flag = flags; flag < length; flag++) {
            stars += *flag == '*';
        }
        if (!is_scanning && index < stars) {
            return 'd';
        }
        index -= is_scanning ? 0 : stars;
        bool takes_argument = strchr("%m", *letter) == NULL && !(is_scanning && stars > 0);
        if (takes_argument && index-- == 0) {
            return encode(flags, length, *letter, pointer_bytes, is_scanning);
        }
        at = is_scanning && *letter == '[' ? set_end(letter) : letter;
        at += *at != '\0';
    }
    return 0;
}
