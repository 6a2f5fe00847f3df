/* What the conversions of a printf or scanf format do with their arguments. */
#pragma once

#include <stdbool.h>

/* The conversion that takes argument `index` (from 0), encoded as for __facet_format_conversion.
 * A '*' takes an argument in printf, where it is reported as 'd', and saves one in scanf. */
int format_conversion(const char *format, int index, unsigned pointer_bytes, bool is_scanning);
