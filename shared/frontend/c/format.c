#include "shared/frontend/c/format.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "shared/frontend/library/conversion.h"

#define FLAGS "-+ #'*.0123456789"
#define LENGTHS "hlLqjzt"

enum { MAX_FIELD_WIDTH = 1000000 };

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
        return letter + (int)(CONVERSION_SIZE_UNIT * stored_size(length, letter, pointer_bytes));
    }
    /* What bounds a printed string is its precision, which may be 0. */
    const char *bound = is_scanning ? flags : memchr(flags, '.', (size_t)(length - flags));
    unsigned long size = bound == NULL ? 0 : strtoul(bound + !is_scanning, NULL, 10) + !is_scanning;
    return letter + (size > MAX_FIELD_WIDTH ? 0 : CONVERSION_SIZE_UNIT * (int)size);
}

/* Numbered arguments, wide strings, a precision of a string that is an argument, and scanf's %m. */
static bool has_unread_conversion(const char *format, bool is_scanning) {
    for (const char *at = strchr(format, '%'); at != NULL; at = strchr(at, '%')) {
        const char *letter = at + 1 + strspn(at + 1, FLAGS LENGTHS);
        bool is_wide = letter[-1] == 'l' && *letter != '\0' && strchr("sc[", *letter) != NULL;
        bool is_cut = !is_scanning && *letter == 's' && letter[-1] == '*' && letter[-2] == '.';
        if (*letter == '$' || (unsigned char)*letter >= CONVERSION_HAS_WIDTH || is_wide || is_cut ||
            (is_scanning && *letter == 'm')) {
            return true;
        }
        at = letter + (*letter != '\0');
    }
    return false;
}

/* The end of a scanf set such as "[^]a]". */
static const char *set_end(const char *set) {
    set += set[1] == '^' ? 2 : 1;
    return *set == '\0' ? set : strchrnul(set + 1, ']');
}

/* `start` is where the last conversion that stores has ended, and `percent` where this one begins.
 */
static int scanning_flags(const char *start, const char *percent) {
    const char *const spaces = " \t\n\v\f\r";
    return (percent[1] >= '1' && percent[1] <= '9' ? CONVERSION_HAS_WIDTH : 0) |
           (percent > start && strchr(spaces, percent[-1]) != NULL ? CONVERSION_AFTER_SPACE : 0) |
           (start + strspn(start, spaces) < percent ? CONVERSION_AFTER_TEXT : 0);
}

int format_conversion(const char *format, int index, unsigned pointer_bytes, bool is_scanning) {
    if (has_unread_conversion(format, is_scanning)) {
        return -1;
    }
    const char *start = format;
    for (const char *at = strchr(format, '%'); at != NULL; at = strchr(at, '%')) {
        const char *flags = at + 1;
        const char *length = flags + strspn(flags, FLAGS);
        const char *letter = length + strspn(length, LENGTHS);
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
            return encode(flags, length, *letter, pointer_bytes, is_scanning) |
                   (is_scanning ? scanning_flags(start, at) : 0);
        }
        at = is_scanning && *letter == '[' ? set_end(letter) : letter;
        at += *at != '\0';
        start = takes_argument ? at : start;
    }
    return 0;
}
