/* Output. It succeeds and goes nowhere, so what is left to model is which memory it touches. */
#include "shared/frontend/library/format.h"

#include <unistd.h>

#define STANDARD_OUTPUT (&__facet_streams[1])
#define STANDARD_ERROR (&__facet_streams[2])

/* Most programs cannot tell whether a standard stream is used. */
static void use_standard(Stream *stream) {
    if (USES(flockfile) || USES(pthread_cancel)) {
        __facet_use_stream(stream);
    }
}

static int unknown_length(void) { return (int)__facet_guess(0, INT_MAX); }

static void check_argument(int index, const char *format) {
    int conversion = __facet_format_conversion(format, index, false);
    if (CONVERSION_LETTER(conversion) == 'n') {
        __facet_unsupported("%n in a format");
    }
    if (READS_ARE_CHECKED && conversion == 's') {
        length_of(__facet_pointer_argument(index));
    } else if (READS_ARE_CHECKED && CONVERSION_LETTER(conversion) == 's') {
        bounded_length(__facet_pointer_argument(index), CONVERSION_SIZE(conversion) - 1);
    }
}

/* For a format that the front end has read. Its text is never made, which keeps programs small. */
static int print_literal(const char *format) {
    if (__facet_format_conversion(format, __facet_argument_count(), false) != 0) {
        __facet_unsupported("a format with more conversions than arguments");
    }
    FOR_EACH_ARGUMENT(check_argument, format)
    return unknown_length();
}

#define PRINT(format)                                                                              \
    if (__facet_format_conversion(format, 0, false) != FORMAT_NOT_READ) {                          \
        return print_literal(format);                                                              \
    }                                                                                              \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int length = __facet_format_text(NULL, 0, format, arguments);                                  \
    va_end(arguments);                                                                             \
    return length;

int printf(const char *format, ...) {
    use_standard(STANDARD_OUTPUT);
    PRINT(format)
}

int fprintf(Stream *stream, const char *format, ...) {
    __facet_use_stream(stream);
    PRINT(format)
}

static void print_complaint(const char *format) {
    use_standard(STANDARD_ERROR);
    if (format == NULL) {
        return;
    }
    if (__facet_format_conversion(format, 0, false) == FORMAT_NOT_READ) {
        __facet_unsupported("this format");
    }
    print_literal(format);
}

void warn(const char *format, ...) { print_complaint(format); }
void warnx(const char *format, ...) { print_complaint(format); }

void err(int status, const char *format, ...) {
    print_complaint(format);
    __facet_run_exit();
}

void errx(int status, const char *format, ...) {
    print_complaint(format);
    __facet_run_exit();
}

int vprintf(const char *format, va_list arguments) {
    use_standard(STANDARD_OUTPUT);
    return __facet_format_text(NULL, 0, format, arguments);
}

int vfprintf(Stream *stream, const char *format, va_list arguments) {
    __facet_use_stream(stream);
    return __facet_format_text(NULL, 0, format, arguments);
}

int puts(const char *text) {
    use_standard(STANDARD_OUTPUT);
    check_string(text);
    return unknown_length();
}

int fputs(const char *text, Stream *stream) {
    __facet_use_stream(stream);
    check_string(text);
    return unknown_length();
}

void perror(const char *text) {
    use_standard(STANDARD_ERROR);
    if (text != NULL) {
        check_string(text);
    }
}

int putchar(int character) {
    use_standard(STANDARD_OUTPUT);
    return (unsigned char)character;
}

int fputc(int character, Stream *stream) {
    __facet_use_stream(stream);
    return (unsigned char)character;
}

int putc(int character, Stream *stream) { return fputc(character, stream); }

static void check_bytes(const void *bytes, size_t size) {
    if (READS_ARE_CHECKED) {
        for (size_t i = 0; i < size; i++) {
            (void)((const volatile char *)bytes)[i];
        }
    }
}

size_t fwrite(const void *items, size_t size, size_t count, Stream *stream) {
    __facet_use_stream(stream);
    check_bytes(items, size * count);
    return size == 0 ? 0 : count;
}

int setvbuf(Stream *stream, char *buffer, int mode, size_t size) {
    if (buffer != NULL) {
        __facet_unsupported("a stream buffer of the program's own");
    }
    return 0;
}

void setbuf(Stream *stream, char *buffer) { setvbuf(stream, buffer, 0, 0); }

void setlinebuf(Stream *stream) { __facet_use_stream(stream); }

/* Only the standard streams are open. */
ssize_t write(int descriptor, const void *bytes, size_t size) {
    cancellation_point();
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) {
        __facet_unsupported("writing to a file");
    }
    check_bytes(bytes, size);
    return (ssize_t)size;
}
