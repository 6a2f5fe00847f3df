/* Numbers: read from text, random, and taken apart. <stdlib.h> stays out, because some versions
 * of it rename these functions, and programs call them by either name. */
#include "shared/frontend/library/model.h"

enum { RANDOM_MAX = INT_MAX, MAX_BASE = 36 };

static unsigned digit_value(char character) {
    if (character >= '0' && character <= '9') {
        return (unsigned)(character - '0');
    }
    if (character >= 'a' && character <= 'z') {
        return (unsigned)(character - 'a') + 10;
    }
    return character >= 'A' && character <= 'Z' ? (unsigned)(character - 'A') + 10 : MAX_BASE;
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || (*text >= '\t' && *text <= '\r')) {
        text++;
    }
    return text;
}

static bool has_hexadecimal_prefix(const char *text) {
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X') && digit_value(text[2]) < 16;
}

/* Reads digits, and stores where they end if there are any. False if the value exceeds `limit`. */
static bool read_digits(const char *text, char **end, unsigned base, uint64_t limit,
                        uint64_t *value) {
    bool fits = true;
    size_t count = 0;
    *value = 0;
    for (unsigned digit = 0; (digit = digit_value(text[count])) < base; count++) {
        fits = fits && *value <= (limit - digit) / base;
        if (fits) {
            *value = (*value * base) + digit;
        }
    }
    if (end != NULL && count > 0) {
        *end = (char *)text + count;
    }
    return fits;
}

static bool read_magnitude(const char *text, char **end, int base, uint64_t limit,
                           uint64_t *value) {
    __facet_defined_if((base == 0) | ((base >= 2) & (base <= MAX_BASE)));
    if ((base == 0 || base == 16) && has_hexadecimal_prefix(text)) {
        return read_digits(text + 2, end, 16, limit, value);
    }
    if (base == 0 && *text == '0') {
        return read_digits(text, end, 8, limit, value);
    }
    return base == 0 ? read_digits(text, end, 10, limit, value)
                     : read_digits(text, end, (unsigned)base, limit, value);
}

/* The bits of what strtol and its kin return for a type whose greatest value is `high`. */
static uint64_t read_number(const char *text, char **end, int base, uint64_t high, bool is_signed) {
    const char *sign = skip_spaces(text);
    bool is_negative = *sign == '-';
    uint64_t limit = high + (is_signed && is_negative);
    uint64_t value = 0;
    if (end != NULL) {
        *end = (char *)text;
    }
    if (!read_magnitude(sign + (is_negative || *sign == '+'), end, base, limit, &value)) {
        set_errno(ERANGE);
        return limit;
    }
    return is_negative ? -value : value;
}

#define READER(name, type, high, is_signed)                                                        \
    type name(const char *text, char **end, int base) {                                            \
        return (type)read_number(text, end, base, high, is_signed);                                \
    }                                                                                              \
    type __isoc23_##name(const char *text, char **end, int base) {                                 \
        if (base == 0 || base == 2) {                                                              \
            __facet_unsupported("C23's " #name " with base 0 or 2");                               \
        }                                                                                          \
        return (type)read_number(text, end, base, high, is_signed);                                \
    }

READER(strtol, long, LONG_MAX, true)
READER(strtoll, long long, LLONG_MAX, true)
READER(strtoul, unsigned long, ULONG_MAX, false)
READER(strtoull, unsigned long long, ULLONG_MAX, false)

int atoi(const char *text) { return (int)read_number(text, NULL, 10, LONG_MAX, true); }
long atol(const char *text) { return (long)read_number(text, NULL, 10, LONG_MAX, true); }
long long atoll(const char *text) {
    return (long long)read_number(text, NULL, 10, LLONG_MAX, true);
}

#define ABSOLUTE(name, type, low)                                                                  \
    type name(type value) {                                                                        \
        if (value == (low)) {                                                                      \
            __facet_fail(PROPERTY_NO_OVERFLOW, "signed integer overflow in " #name);               \
        }                                                                                          \
        return value < 0 ? -value : value;                                                         \
    }

ABSOLUTE(abs, int, INT_MIN)
ABSOLUTE(labs, long, LONG_MIN)
ABSOLUTE(llabs, long long, LLONG_MIN)

int ffs(int value) { return value == 0 ? 0 : __builtin_ctz((unsigned)value) + 1; }

static int seed_count; /* up to 2 */

/* No standard fixes the sequence for a seed, so each number is an input. A second seed may be the
 * first again, and then the numbers repeat, which is not modelled. */
static int next_random(void) {
    if (USES(srand) || USES(srandom)) {
        __facet_begin();
        bool may_repeat = seed_count > 1;
        __facet_end();
        if (may_repeat) {
            return (int)__facet_guess(0, RANDOM_MAX);
        }
    }
    return (int)__facet_input(0, RANDOM_MAX);
}

static void count_seed(void) {
    __facet_begin();
    seed_count += seed_count < 2;
    __facet_end();
}

int rand(void) { return next_random(); }
long random(void) { return next_random(); }
void srand(unsigned seed) { count_seed(); }
void srandom(unsigned seed) { count_seed(); }

/* Equal seeds give equal numbers. A counterexample can rest only on one such sequence: that of the
 * example in the C standard. */
int rand_r(unsigned *seed) {
    if (__facet_input(0, 1)) {
        *seed = (*seed * 1103515245U) + 12345U;
        return (int)(*seed / 65536 % 32768);
    }
    *seed = (unsigned)__facet_guess(0, UINT_MAX);
    return (int)__facet_guess(0, RANDOM_MAX);
}

double drand48(void) { return (double)__facet_guess(0, 1); }
void srand48(long seed) {}
