/* The text that a format of printf makes, character by character. */
#include "shared/frontend/library/format.h"

#include <stdio.h>

enum { NO_PRECISION = -1 };

typedef struct {
    char *to;
    size_t size;
    size_t length; /* of the whole text, also of what does not fit */
} Text;

typedef struct {
    bool is_left_aligned, is_zero_padded, has_length;
    char plus_sign; /* or 0 */
    int width, precision;
    int bytes; /* of an integer argument */
} Field;

static void put(Text *text, char character) {
    if (text->length + 1 < text->size) {
        text->to[text->length] = character;
    }
    text->length++;
}

static void repeat(Text *text, char character, int count) {
    for (int i = 0; i < count; i++) {
        put(text, character);
    }
}

static const char *read_count(const char *at, int *count, va_list *arguments) {
    if (*at == '*') {
        *count = va_arg(*arguments, int);
        __facet_defined_if(*count != INT_MIN);
        return at + 1;
    }
    for (*count = 0; *at >= '0' && *at <= '9'; at++) {
        __facet_defined_if(*count < INT_MAX / 10);
        *count = (*count * 10) + (*at - '0');
    }
    return at;
}

/* Reads what stands between a '%' and its letter, and returns where the letter is. */
static const char *read_field(const char *at, Field *field, va_list *arguments) {
    for (; *at == '-' || *at == '0' || *at == '+' || *at == ' '; at++) {
        field->is_left_aligned |= *at == '-';
        field->is_zero_padded |= *at == '0';
        if (*at == '+' || (*at == ' ' && field->plus_sign == 0)) {
            field->plus_sign = *at;
        }
    }
    at = read_count(at, &field->width, arguments);
    if (field->width < 0) {
        field->is_left_aligned = true;
        field->width = -field->width;
    }
    if (*at == '.') {
        at = read_count(at + 1, &field->precision, arguments);
    }
    for (char last = 0; *at == 'h' || *at == 'l' || *at == 'z' || *at == 'j'; last = *at++) {
        field->has_length = true;
        if (*at == 'h') {
            field->bytes /= 2;
        } else {
            field->bytes = *at == 'j' || last == 'l' ? sizeof(long long) : sizeof(long);
        }
    }
    return at;
}

static uint64_t read_integer(int bytes, bool is_signed, va_list *arguments) {
    if (bytes == sizeof(uint64_t)) {
        return va_arg(*arguments, uint64_t);
    }
    int value = va_arg(*arguments, int);
    if (bytes == sizeof(int)) {
        return is_signed ? (uint64_t)value : (unsigned)value;
    }
    if (bytes == sizeof(short)) {
        return is_signed ? (uint64_t)(short)value : (unsigned short)value;
    }
    return is_signed ? (uint64_t)(signed char)value : (unsigned char)value;
}

/* Divides by a constant, which keeps the arithmetic linear. */
static uint64_t without_last_digit(uint64_t value, bool is_decimal) {
    return is_decimal ? value / 10 : value / 16;
}

static void put_digit(Text *text, uint64_t value, int place, char letter) {
    bool is_decimal = letter != 'x' && letter != 'X';
    for (int i = 0; i < place; i++) {
        value = without_last_digit(value, is_decimal);
    }
    int digit = (int)(is_decimal ? value % 10 : value % 16);
    put(text, (char)(digit < 10 ? '0' + digit : (letter == 'x' ? 'a' : 'A') + digit - 10));
}

static void put_integer(Text *text, const Field *field, char letter, va_list *arguments) {
    bool is_signed = letter == 'd' || letter == 'i';
    uint64_t value = read_integer(field->bytes, is_signed, arguments);
    char sign = is_signed ? field->plus_sign : 0;
    if (is_signed && (int64_t)value < 0) {
        sign = '-';
        value = -value;
    }
    int digits = value == 0 && field->precision < 0;
    for (uint64_t rest = value; rest != 0; digits++) {
        rest = without_last_digit(rest, letter != 'x' && letter != 'X');
    }
    int zeros = field->precision > digits ? field->precision - digits : 0;
    int spaces = field->width - digits - zeros - (sign != 0);
    if (field->is_zero_padded && !field->is_left_aligned && field->precision < 0) {
        zeros = spaces;
        spaces = 0;
    }
    repeat(text, ' ', field->is_left_aligned ? 0 : spaces);
    repeat(text, sign, sign != 0);
    repeat(text, '0', zeros);
    while (digits > 0) {
        put_digit(text, value, --digits, letter);
    }
    repeat(text, ' ', field->is_left_aligned ? spaces : 0);
}

/* Puts `length` characters of `string`; or, if that is NULL, the one character. */
static void put_aligned(Text *text, const Field *field, const char *string, size_t length,
                        char character) {
    int spaces = length < (size_t)field->width ? field->width - (int)length : 0;
    repeat(text, ' ', field->is_left_aligned ? 0 : spaces);
    for (size_t i = 0; i < length; i++) {
        put(text, string != NULL ? string[i] : character);
    }
    repeat(text, ' ', field->is_left_aligned ? spaces : 0);
}

static void put_unknown(Text *text) {
    for (long long count = __facet_guess(1, INT_MAX); count > 0; count--) {
        put(text, (char)__facet_guess(CHAR_MIN, CHAR_MAX));
    }
}

static void put_field(Text *text, const Field *field, char letter, va_list *arguments) {
    if (letter == '%') {
        put(text, '%');
    } else if (letter == 'd' || letter == 'i' || letter == 'u' || letter == 'x' || letter == 'X') {
        put_integer(text, field, letter, arguments);
    } else if (letter == 'c' && !field->has_length) {
        put_aligned(text, field, NULL, 1, (char)va_arg(*arguments, int));
    } else if (letter == 's' && !field->has_length) {
        const char *string = va_arg(*arguments, const char *);
        size_t limit = field->precision < 0 ? SIZE_MAX : (size_t)field->precision;
        put_aligned(text, field, string, bounded_length(string, limit), 0);
    } else if (letter == 'p') { /* NOLINT(bugprone-branch-clone): the types differ */
        (void)va_arg(*arguments, void *);
        put_unknown(text);
    } else if (letter == 'f' || letter == 'g' || letter == 'e') {
        (void)va_arg(*arguments, double);
        put_unknown(text);
    } else {
        __facet_unsupported("this conversion in a format");
    }
}

int __facet_format_text(char *to, size_t size, const char *format, va_list given) {
    Text text = {to, size, 0};
    va_list arguments;
    va_copy(arguments, given);
    for (const char *at = format; *at != '\0'; at++) {
        if (*at == '%') {
            Field field = {.precision = NO_PRECISION, .bytes = sizeof(int)};
            at = read_field(at + 1, &field, &arguments);
            put_field(&text, &field, *at, &arguments);
        } else {
            put(&text, *at);
        }
    }
    va_end(arguments);
    if (size > 0) {
        end_string(to + (text.length < size ? text.length : size - 1));
    }
    return (int)text.length;
}

int vsnprintf(char *to, size_t size, const char *format, va_list arguments) {
    return __facet_format_text(to, size, format, arguments);
}

int vsprintf(char *to, const char *format, va_list arguments) {
    return __facet_format_text(to, SIZE_MAX, format, arguments);
}

int snprintf(char *to, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = __facet_format_text(to, size, format, arguments);
    va_end(arguments);
    return length;
}

int sprintf(char *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = __facet_format_text(to, SIZE_MAX, format, arguments);
    va_end(arguments);
    return length;
}
