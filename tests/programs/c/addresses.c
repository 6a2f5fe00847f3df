// Pointers survive casts to integers, tags in their low bits and copying by bytes.
// expect: TRUE
// expect: TRUE with --data-model ILP32
// expect: FALSE(unreach-call) with -DORDER
// expect: UNKNOWN(unsupported with -DSCRAMBLED
// expect: UNKNOWN(unsupported with -DMOVED_OVER --property unreach-call
#include <assert.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int key;
    int link;
} Item;

Item item = {.key = 3};
int other;

int main(void) {
    uintptr_t tagged = (uintptr_t)&item.link | 1;
    assert(tagged & 1);
    int *link = (int *)(tagged & ~(uintptr_t)1);
    Item *found = (Item *)((char *)link - offsetof(Item, link));
    assert(found == &item && found->key == 3);

    Item *copy;
    for (size_t i = 0; i < sizeof copy; i++) {
        ((char *)&copy)[i] = ((char *)&found)[i];
    }
    assert(copy->key == 3);

    uintptr_t first = (uintptr_t)&item;
    uintptr_t second = (uintptr_t)&other;
    assert((first < second) != (second < first));
#ifdef ORDER
    assert(first < second);
#endif
#ifdef MOVED_OVER
    *(int *)(first + (second - first)) = 1;
    assert(other == 0);
#endif
#ifdef SCRAMBLED
    *(int *)(second / 4 * 4) = 1;
    assert(other == 0);
#endif
    return 0;
}
