#include "shared/term/number.h"

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 Magnitude;

static Magnitude magnitude(Number value) {
    return value < 0 ? -(Magnitude)value : (Magnitude)value;
}

Number number_div(Number dividend, Number divisor) {
    assert(divisor != 0 && (dividend != NUMBER_MIN || divisor != -1));
    Number quotient = dividend / divisor;
    if (dividend - quotient * divisor >= 0) {
        return quotient;
    }
    return divisor > 0 ? quotient - 1 : quotient + 1;
}

Number number_mod(Number dividend, Number divisor) {
    assert(divisor != 0);
    Magnitude remainder = magnitude(dividend) % magnitude(divisor);
    return (Number)(dividend < 0 && remainder != 0 ? magnitude(divisor) - remainder : remainder);
}

Number number_gcd(Number left, Number right) {
    Magnitude larger = magnitude(left);
    Magnitude smaller = magnitude(right);
    while (smaller != 0) {
        Magnitude remainder = larger % smaller;
        larger = smaller;
        smaller = remainder;
    }
    assert(larger <= (Magnitude)NUMBER_MAX);
    return (Number)larger;
}

Number number_wrap(Number value, unsigned width, bool is_signed) {
    assert(width >= 1 && width <= 64);
    Number modulus = number_power_of_two(width);
    Number low_bits = value & (modulus - 1);
    return is_signed && low_bits >= modulus / 2 ? low_bits - modulus : low_bits;
}

NumberText number_text(Number value) {
    char reversed[sizeof(NumberText)];
    size_t digits = 0;
    Magnitude rest = magnitude(value);
    do {
        reversed[digits++] = (char)('0' + (int)(rest % 10));
        rest /= 10;
    } while (rest != 0);

    NumberText result = {{0}};
    size_t length = 0;
    if (value < 0) {
        result.text[length++] = '-';
    }
    while (digits > 0) {
        result.text[length++] = reversed[--digits];
    }
    return result;
}

bool number_parse(const char *text, Number *value) {
    int sign = *text == '-' ? -1 : 1;
    if (*text == '-' || *text == '+') {
        text++;
    }
    Number result = 0;
    do {
        if (*text < '0' || *text > '9' || __builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, sign * (*text - '0'), &result)) {
            return false;
        }
    } while (*++text != '\0');
    *value = result;
    return true;
}
