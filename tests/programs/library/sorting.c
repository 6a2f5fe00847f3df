// Sorting keeps pointers intact, and may swap equal items.
// expect: TRUE with -D CHECK=items[2]==&values[0]
// expect: FALSE(unreach-call) with -D CHECK=items[0]==&values[1]
#include <assert.h>
#include <stdlib.h>

static int by_value(const void *left, const void *right) {
    return **(int *const *)left - **(int *const *)right;
}

int main(void) {
    int values[] = {9, 4, 4};
    int *items[] = {&values[0], &values[1], &values[2]};
    int *key = &values[0];
    qsort(items, 3, sizeof *items, by_value);
    assert(bsearch(&key, items, 3, sizeof *items, by_value) == &items[2]);
    assert(CHECK);
}
