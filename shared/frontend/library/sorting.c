/* Sorting and searching with the program's own comparison. */
#include "shared/frontend/library/model.h"

#include <stdlib.h>

/* Goes by the widest cells that fit, so that no pointer is cut into bytes. */
#define SWAP(Unit)                                                                                 \
    for (size_t i = 0; i < size / sizeof(Unit); i++) {                                             \
        Unit kept = ((Unit *)left)[i];                                                             \
        ((Unit *)left)[i] = ((Unit *)right)[i];                                                    \
        ((Unit *)right)[i] = kept;                                                                 \
    }

static void swap(void *left, void *right, size_t size) {
    if (size % sizeof(uintptr_t) == 0) {
        SWAP(uintptr_t)
    } else if (size % sizeof(uint32_t) == 0) {
        SWAP(uint32_t)
    } else {
        SWAP(uint8_t)
    }
}

/* Equal items may end in any order. */
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    for (size_t sorted = 1; sorted < count; sorted++) {
        for (size_t i = sorted; i > 0; i--) {
            char *item = (char *)items + (i * size);
            int order = compare(item - size, item);
            if (order < 0 || (order == 0 && __facet_input(0, 1))) {
                break;
            }
            swap(item - size, item, size);
        }
    }
}

/* Of equal items, any may be found. */
void *bsearch(const void *key, const void *items, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
    const char *found = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *item = (const char *)items + (i * size);
        if (compare(key, item) == 0 && (found == NULL || __facet_input(0, 1))) {
            found = item;
        }
    }
    return (void *)found;
}
