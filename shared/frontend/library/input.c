/* Input, which may be anything and may end at any point. <stdio.h> stays out, because it renames
 * scanf, and programs call it by each of its names. */
#include "shared/frontend/library/format.h"

/* What comes from a stream is an input. What sscanf makes of its string is not modelled. */
#define SCANNED(is_input, low, high)                                                               \
    ((is_input) ? __facet_input(low, high) : __facet_guess(low, high))

enum { MAX_WORD_LENGTH = 1 << 30 };

static void scan_characters(char *to, size_t count, bool is_input) {
    for (size_t i = 0; i < count; i++) {
        to[i] = (char)SCANNED(is_input, CHAR_MIN, CHAR_MAX);
    }
}

static void scan_word(char *to, size_t width, bool is_input) {
    size_t length = (size_t)SCANNED(is_input, 1, MAX_WORD_LENGTH);
    __facet_assume((width == 0) | (length <= width));
    for (size_t i = 0; i < length; i++) {
        char character = (char)SCANNED(is_input, CHAR_MIN, CHAR_MAX);
        __facet_assume(!is_input |
                       ((character != ' ') & ((character < '\t') | (character > '\r'))));
        to[i] = character;
    }
    to[length] = '\0';
}

static void scan_number(void *to, size_t size, bool is_input) {
    if (size == sizeof(int8_t)) {
        *(int8_t *)to = (int8_t)SCANNED(is_input, INT8_MIN, INT8_MAX);
    } else if (size == sizeof(int16_t)) {
        *(int16_t *)to = (int16_t)SCANNED(is_input, INT16_MIN, INT16_MAX);
    } else if (size == sizeof(int32_t)) {
        *(int32_t *)to = (int32_t)SCANNED(is_input, INT32_MIN, INT32_MAX);
    } else if (size == sizeof(int64_t)) {
        *(int64_t *)to = SCANNED(is_input, INT64_MIN, INT64_MAX);
    } else {
        __facet_unsupported("scanning a long double");
    }
}

static void convert(int letter, size_t size, void *to, bool is_input) {
    if (letter == 'c') {
        scan_characters(to, size + (size == 0), is_input);
    } else if (letter == 's' || letter == '[') {
        scan_word(to, size, is_input && letter == 's');
    } else if (letter == 'd' || letter == 'i' || letter == 'u' || letter == 'o' || letter == 'x' ||
               letter == 'X') {
        scan_number(to, size, is_input);
    } else if (letter == 'f' || letter == 'g' || letter == 'e') {
        scan_number(to, size, false);
    } else {
        __facet_unsupported("this format of scanf");
    }
}

static void scan_argument(int index, const char *format, bool is_input, int matched) {
    int conversion = __facet_format_conversion(format, index, true);
    if (index < matched) {
        convert(CONVERSION_LETTER(conversion), CONVERSION_SIZE(conversion),
                __facet_pointer_argument(index), is_input);
    }
}

static int scan(const char *format, bool is_input) {
    if (__facet_format_conversion(format, __facet_argument_count(), true) != 0) {
        __facet_unsupported("this format of scanf");
    }
    int matched = (int)SCANNED(is_input, END_OF_FILE, __facet_argument_count());
    FOR_EACH_ARGUMENT(scan_argument, format, is_input, matched)
    return matched;
}

#define SCANNERS(prefix)                                                                           \
    int prefix##scanf(const char *format, ...) { return scan(format, true); }                      \
    int prefix##fscanf(void *stream, const char *format, ...) {                                    \
        touch(stream);                                                                             \
        return scan(format, true);                                                                 \
    }                                                                                              \
    int prefix##sscanf(const char *text, const char *format, ...) {                                \
        check_string(text);                                                                        \
        return scan(format, false);                                                                \
    }

SCANNERS()
SCANNERS(__isoc99_)
SCANNERS(__isoc23_)

static int next_character(void) { return (int)__facet_input(END_OF_FILE, UCHAR_MAX); }

int getchar(void) { return next_character(); }

int fgetc(void *stream) {
    touch(stream);
    return next_character();
}

int getc(void *stream) { return fgetc(stream); }

char *fgets(char *line, int size, void *stream) {
    touch(stream);
    __facet_defined_if(size > 0);
    int length = 0;
    int character = 0;
    while (length < size - 1 && character != '\n' &&
           (character = next_character()) != END_OF_FILE) {
        line[length++] = (char)character;
    }
    if (length == 0 && character == END_OF_FILE) {
        return NULL;
    }
    line[length] = '\0';
    return line;
}
