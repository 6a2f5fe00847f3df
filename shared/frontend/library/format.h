/* What the models of printf and scanf share. */
#pragma once

#include "shared/frontend/library/conversion.h"
#include "shared/frontend/library/stream.h"

#include <stdarg.h>

enum { MAX_FORMAT_ARGUMENTS = 16, FORMAT_NOT_READ = -1 };

#define CONVERSION_LETTER(conversion) ((conversion) & (CONVERSION_HAS_WIDTH - 1))
#define CONVERSION_SIZE(conversion) ((size_t)(conversion) / CONVERSION_SIZE_UNIT)

/* The model of vsnprintf, whatever the program defines under that name. */
int __facet_format_text(char *to, size_t size, const char *format, va_list arguments);

/* Expands to `each(i, ...);` for each variadic argument i of the call that is being modelled. It is
 * no loop, because the front end needs each i as a literal. */
#define FOR_EACH_ARGUMENT(...)                                                                     \
    if (__facet_argument_count() > MAX_FORMAT_ARGUMENTS) {                                         \
        __facet_unsupported("a format with more than 16 arguments");                               \
    }                                                                                              \
    FOR_FOUR_ARGUMENTS(0, __VA_ARGS__)                                                             \
    FOR_FOUR_ARGUMENTS(4, __VA_ARGS__)                                                             \
    FOR_FOUR_ARGUMENTS(8, __VA_ARGS__)                                                             \
    FOR_FOUR_ARGUMENTS(12, __VA_ARGS__)

#define FOR_FOUR_ARGUMENTS(first, ...)                                                             \
    FOR_ARGUMENT(first, __VA_ARGS__)                                                               \
    FOR_ARGUMENT((first) + 1, __VA_ARGS__)                                                         \
    FOR_ARGUMENT((first) + 2, __VA_ARGS__)                                                         \
    FOR_ARGUMENT((first) + 3, __VA_ARGS__)

#define FOR_ARGUMENT(index, each, ...)                                                             \
    if ((index) < __facet_argument_count()) {                                                      \
        each(index, __VA_ARGS__);                                                                  \
    }
