// A counter that shares its memory with a pointer must not wrap, and so end the loop.
// expect: UNKNOWN with --property termination --timeout 2
static int target;
static union {
    long count;
    int *pointer;
} cell;

int main(void) {
    cell.pointer = &target;
    for (cell.count = 1; cell.count > 0; cell.count++) {
    }
}
