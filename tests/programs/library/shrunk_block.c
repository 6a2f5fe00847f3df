// expect: TRUE with --property valid-memsafety -DINDEX=0
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DINDEX=1
// expect: TRUE with --property valid-memsafety -DINDEX=rand()%1
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DINDEX=rand()%2
#include <stdlib.h>

void **kept;

int main(void) {
    void **pair = malloc(2 * sizeof *pair);
    pair[INDEX] = malloc(1);
    kept = realloc(pair, sizeof *pair);
    return 0;
}
