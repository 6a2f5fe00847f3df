/* What the front end adds to the letter of a conversion in a format. */
#pragma once

enum {
    /* These are for scanf. */
    CONVERSION_HAS_WIDTH = 1 << 7,
    CONVERSION_AFTER_SPACE = 1 << 8, /* white space stands just before it in the format */
    CONVERSION_AFTER_TEXT = 1 << 9,  /* since the last one that stores, there is more to match */
    CONVERSION_SIZE_UNIT = 1 << 10,
};
