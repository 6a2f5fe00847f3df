/* Output. It succeeds and goes nowhere, so what is left to model is which memory it touches. */
#include "shared/frontend/library/format.h"

#include <stdio.h>

static int streams[3];
FILE *stdin = (FILE *)&streams[0];
FILE *stdout = (FILE *)&streams[1];
FILE *stderr = (FILE *)&streams[2];

static int unknown_length(void) { return (int)__facet_guess(0, INT_MAX); }

static void convert(int conversion, const char *pointer) {
    if (conversion == FORMAT_NOT_LITERAL) {
        if (READS_ARE_CHECKED || pointer != NULL) {
            __facet_unsupported("a format that is not a string literal");
        }
    } else if (CONVERSION_LETTER(conversion) == 'n') {
        __facet_unsupported("%n in a format");
    } else if (READS_ARE_CHECKED) {
        if (conversion == 's') {
            length_of(pointer);
        } else if (CONVERSION_LETTER(conversion) == 's') {
            bounded_length(pointer, CONVERSION_SIZE(conversion) - 1);
        } else if (CONVERSION_LETTER(conversion) == '?') {
            __facet_unsupported("%.*s in a format");
        }
    }
}

/* `surplus` is the conversion after the last argument. */
static void check_format(const char *format, int surplus) {
    if (surplus == FORMAT_NOT_LITERAL) {
        check_string(format);
    } else if (surplus != 0) {
        __facet_unsupported("a format with more conversions than arguments");
    }
}

static void print_argument(int index, const char *format) {
    convert(__facet_format_conversion(format, index, false), __facet_pointer_argument(index));
}

static void print_arguments(const char *format) {
    check_format(format, __facet_format_conversion(format, __facet_argument_count(), false));
    FOR_EACH_ARGUMENT(print_argument, format)
}

int printf(const char *format, ...) {
    print_arguments(format);
    return unknown_length();
}

int fprintf(FILE *stream, const char *format, ...) {
    touch(stream);
    print_arguments(format);
    return unknown_length();
}

/* The text and its length are not modelled. */
static int print_unknown_text(char *to, size_t size) {
    int length = unknown_length();
    if (size > 0) {
        size_t i = 0;
        for (; i < (size_t)length && i < size - 1; i++) {
            to[i] = (char)__facet_guess(CHAR_MIN, CHAR_MAX);
        }
        to[i] = '\0';
    }
    return length;
}

int snprintf(char *to, size_t size, const char *format, ...) {
    print_arguments(format);
    return print_unknown_text(to, size);
}

int sprintf(char *to, const char *format, ...) {
    print_arguments(format);
    return print_unknown_text(to, SIZE_MAX);
}

int puts(const char *text) {
    check_string(text);
    return unknown_length();
}

int fputs(const char *text, FILE *stream) {
    touch(stream);
    check_string(text);
    return unknown_length();
}

void perror(const char *text) {
    if (text != NULL) {
        check_string(text);
    }
}

int putchar(int character) { return (unsigned char)character; }

int fputc(int character, FILE *stream) {
    touch(stream);
    return (unsigned char)character;
}

int putc(int character, FILE *stream) { return fputc(character, stream); }

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    touch(stream);
    if (READS_ARE_CHECKED) {
        for (size_t i = 0; i < size * count; i++) {
            (void)((const volatile char *)items)[i];
        }
    }
    return size == 0 ? 0 : count;
}

int fflush(FILE *stream) { return 0; }

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    if (buffer != NULL) {
        __facet_unsupported("a stream buffer of the program's own");
    }
    return 0;
}

void setbuf(FILE *stream, char *buffer) { setvbuf(stream, buffer, _IOFBF, BUFSIZ); }
