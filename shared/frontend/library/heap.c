/* The heap. Allocation succeeds. */
#include "shared/frontend/library/model.h"

#include <stdlib.h>

/* A request whose size wraps round cannot succeed, so no run goes on from one. */
static size_t array_size(size_t count, size_t size) {
    if (size != 0) {
        __facet_assume(count <= SIZE_MAX / size);
    }
    return count * size;
}

void *malloc(size_t size) { return __facet_allocate(size, false); }
void *calloc(size_t count, size_t size) { return __facet_allocate(array_size(count, size), true); }
void free(void *block) { __facet_free(block); }

/* The block always moves: C forbids any use of the old pointer even if it does not. */
void *realloc(void *block, size_t size) {
    if (block != NULL && size == 0) {
        __facet_free(block);
        return NULL;
    }
    void *moved = __facet_allocate(size, false);
    if (block != NULL) {
        __facet_copy_block(moved, block);
        __facet_free(block);
    }
    return moved;
}

void *reallocarray(void *block, size_t count, size_t size) {
    return realloc(block, array_size(count, size));
}

void *aligned_alloc(size_t alignment, size_t size) { return __facet_allocate(size, false); }
void *memalign(size_t alignment, size_t size) { return __facet_allocate(size, false); }

int posix_memalign(void **block, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) {
        return EINVAL;
    }
    *block = __facet_allocate(size, false);
    return 0;
}
