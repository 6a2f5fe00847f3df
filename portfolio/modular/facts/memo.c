#include "portfolio/modular/facts/memo.h"

#include <string.h>

/* An entry is the number of a walk, then a result, at an offset that suits any type. */
enum { RESULT_OFFSET = sizeof(Number) };

static char *entry_of(const Memo *memo, Term term) {
    return memo->entries->data + (term->id * (size_t)g_array_get_element_size(memo->entries));
}

uint32_t memo_start(Memo *memo) {
    if (memo->entries == NULL) {
        memo->entries = g_array_new(FALSE, TRUE, RESULT_OFFSET + memo->size);
    }
    g_assert(memo->walks < UINT32_MAX);
    return ++memo->walks;
}

const void *memo_find(const Memo *memo, uint32_t walk, Term term) {
    if (term->id >= memo->entries->len || memcmp(entry_of(memo, term), &walk, sizeof walk) != 0) {
        return NULL;
    }
    return entry_of(memo, term) + RESULT_OFFSET;
}

void memo_keep(Memo *memo, uint32_t walk, Term term, const void *result) {
    if (term->id >= memo->entries->len) {
        g_array_set_size(memo->entries, term_count());
    }
    memcpy(entry_of(memo, term), &walk, sizeof walk);
    memcpy(entry_of(memo, term) + RESULT_OFFSET, result, memo->size);
}
