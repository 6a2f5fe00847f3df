/* Input, which may be anything and may end at any point. */
#include "shared/frontend/library/format.h"

/* What comes from a stream is an input. What sscanf makes of its string is not modelled. */
#define SCANNED(is_input, low, high)                                                               \
    ((is_input) ? __facet_input(low, high) : __facet_guess(low, high))

enum { MAX_WORD_LENGTH = 1 << 30 };

static bool is_space(char character) {
    return (character == ' ') | ((character >= '\t') & (character <= '\r'));
}

static void scan_characters(char *to, size_t count, bool skips_spaces, bool is_input) {
    for (size_t i = 0; i < count; i++) {
        char character = (char)SCANNED(is_input, CHAR_MIN, CHAR_MAX);
        __facet_assume(!(skips_spaces & (i == 0) & is_space(character)));
        to[i] = character;
    }
}

static void scan_word(char *to, size_t width, bool skips_spaces, bool is_input) {
    size_t length = (size_t)SCANNED(is_input, 1, MAX_WORD_LENGTH);
    __facet_assume((width == 0) | (length <= width));
    for (size_t i = 0; i < length; i++) {
        char character = (char)SCANNED(is_input, CHAR_MIN, CHAR_MAX);
        __facet_assume(!(skips_spaces & is_space(character)));
        to[i] = character;
    }
    __facet_terminate(to + length);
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

/* A number of limited width cannot have every value, and a set cannot match every character. */
static void convert(int conversion, int letter, size_t size, void *to, bool is_input) {
    if (letter == 'c') {
        scan_characters(to, size + (size == 0), conversion & CONVERSION_AFTER_SPACE, is_input);
    } else if (letter == 's' || letter == '[') {
        scan_word(to, size, letter == 's', is_input & (letter == 's'));
    } else if (letter == 'd' || letter == 'i' || letter == 'u' || letter == 'o' || letter == 'x' ||
               letter == 'X') {
        scan_number(to, size, is_input & !(conversion & CONVERSION_HAS_WIDTH));
    } else if (letter == 'f' || letter == 'g' || letter == 'e') {
        scan_number(to, size, false);
    } else {
        __facet_unsupported("this format of scanf");
    }
}

/* A word or a character always matches, unless the input ends. */
static bool can_mismatch(int conversion) {
    int letter = CONVERSION_LETTER(conversion);
    return ((letter != 's') & (letter != 'c')) | ((conversion & CONVERSION_AFTER_TEXT) != 0);
}

static void scan_argument(int index, const char *format, bool is_input, int matched) {
    int conversion = __facet_format_conversion(format, index, true);
    if (index == 0) {
        __facet_assume((matched != 0) | can_mismatch(conversion));
    }
    if (index < matched) {
        convert(conversion, CONVERSION_LETTER(conversion), CONVERSION_SIZE(conversion),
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

static int scan_stream(Stream *stream, const char *format) {
    __facet_use_stream(stream);
    int matched = __facet_is_free_input(stream) ? scan(format, true) : scan(format, false);
    __facet_note_end(stream, matched == END_OF_FILE);
    return matched;
}

#define SCANNERS(prefix)                                                                           \
    int prefix##scanf(const char *format, ...) { return scan_stream(STANDARD_INPUT, format); }     \
    int prefix##fscanf(Stream *stream, const char *format, ...) {                                  \
        return scan_stream(stream, format);                                                        \
    }                                                                                              \
    int prefix##sscanf(const char *text, const char *format, ...) {                                \
        check_string(text);                                                                        \
        return scan(format, false);                                                                \
    }

SCANNERS()
SCANNERS(__isoc99_)
SCANNERS(__isoc23_)

int fgetc(Stream *stream) {
    __facet_use_stream(stream);
    return __facet_next_character(stream);
}

int getc(Stream *stream) { return fgetc(stream); }
int getchar(void) { return fgetc(STANDARD_INPUT); }

/* A line stops short of the buffer's end at a newline, or else at the end of the input. */
static char *read_line(char *line, int length, int room, Stream *stream, bool is_input) {
    if (length == 0 && room > 0) {
        __facet_note_end(stream, true);
        return NULL;
    }
    __facet_note_end(stream, false);
    char character = 0;
    for (int i = 0; i < length; i++) {
        __facet_assume(character != '\n');
        line[i] = character = (char)SCANNED(is_input, CHAR_MIN, CHAR_MAX);
    }
    __facet_terminate(line + length);
    __facet_note_end(stream, (length < room) & (character != '\n'));
    return line;
}

char *fgets(char *line, int size, Stream *stream) {
    __facet_use_stream(stream);
    __facet_defined_if(size > 0);
    return __facet_is_free_input(stream)
               ? read_line(line, (int)__facet_input(0, size - 1), size - 1, stream, true)
               : read_line(line, (int)__facet_guess(0, size - 1), size - 1, stream, false);
}

/* The buffer grows no more than it must. At the end of the input there is one all the same. */
long getline(char **line, size_t *size, Stream *stream) {
    __facet_use_stream(stream);
    bool is_input = __facet_is_free_input(stream);
    int length = (int)SCANNED(is_input, 0, MAX_WORD_LENGTH);
    if (*line == NULL || *size <= (size_t)length) {
        __facet_free(*line);
        *size = (size_t)length + 1;
        *line = __facet_allocate(*size, false);
    }
    return read_line(*line, length, INT_MAX, stream, is_input) == NULL ? END_OF_FILE : length;
}

/* Of an item that the end cuts short, the first bytes are stored. */
size_t fread(void *items, size_t size, size_t count, Stream *stream) {
    __facet_use_stream(stream);
    size_t length = 0;
    int character = 0;
    while (length < size * count && (character = __facet_next_character(stream)) != END_OF_FILE) {
        ((char *)items)[length++] = (char)character;
    }
    return size == 0 ? 0 : length / size;
}
