// A pointer that leaves a member array reaches the neighbouring member, but not past the object.
// expect: TRUE with -DINDEX=1
// expect: FALSE(unreach-call) with -DINDEX=2
// expect: FALSE(valid-deref) with -DINDEX=3
#include <assert.h>

int main(void) {
    struct {
        int cells[2], next;
    } whole = {{0, 0}, 0};
    int *pointer = whole.cells;
    pointer[INDEX] = 1;
    assert(whole.next == 0);
    return 0;
}
