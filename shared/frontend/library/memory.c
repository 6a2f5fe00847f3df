/* Copying, filling and comparing blocks. */
#include "shared/frontend/library/model.h"

#include <string.h>
#include <strings.h>

/* The three block functions, going by cells of type Unit. */
#define BLOCK_FUNCTIONS(Unit, copy, move, fill)                                                    \
    void *copy(void *to, const void *from, size_t size) {                                          \
        for (size_t i = 0; i < size / sizeof(Unit); i++) {                                         \
            ((Unit *)to)[i] = ((const Unit *)from)[i];                                             \
        }                                                                                          \
        return to;                                                                                 \
    }                                                                                              \
                                                                                                   \
    void *move(void *to, const void *from, size_t size) {                                          \
        if ((const char *)to <= (const char *)from) {                                              \
            return copy(to, from, size);                                                           \
        }                                                                                          \
        for (size_t i = size / sizeof(Unit); i > 0; i--) {                                         \
            ((Unit *)to)[i - 1] = ((const Unit *)from)[i - 1];                                     \
        }                                                                                          \
        return to;                                                                                 \
    }                                                                                              \
                                                                                                   \
    void *fill(void *to, int byte, size_t size) {                                                  \
        for (size_t i = 0; i < size / sizeof(Unit); i++) {                                         \
            ((Unit *)to)[i] = (Unit)UINT64_MAX / UCHAR_MAX * (Unit)(unsigned char)byte;            \
        }                                                                                          \
        return to;                                                                                 \
    }

BLOCK_FUNCTIONS(uint8_t, memcpy, memmove, memset)
BLOCK_FUNCTIONS(uint16_t, __facet_memcpy_2, __facet_memmove_2, __facet_memset_2)
BLOCK_FUNCTIONS(uint32_t, __facet_memcpy_4, __facet_memmove_4, __facet_memset_4)
BLOCK_FUNCTIONS(uint64_t, __facet_memcpy_8, __facet_memmove_8, __facet_memset_8)

void bzero(void *to, size_t size) { memset(to, 0, size); }

/* Unlike strcmp, this may read all of both blocks, wherever they first differ. */
int memcmp(const void *left, const void *right, size_t size) {
    int difference = 0;
    for (size_t i = 0; i < size; i++) {
        int here = ((const unsigned char *)left)[i] - ((const unsigned char *)right)[i];
        if (difference == 0) {
            difference = here;
        }
    }
    return difference;
}

void *memchr(const void *block, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (((const unsigned char *)block)[i] == (unsigned char)byte) {
            return (char *)block + i;
        }
    }
    return NULL;
}
