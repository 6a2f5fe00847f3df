// calloc clears, malloc does not, and realloc keeps the contents but ends the old block.
// expect: TRUE with -D READ=grown[1] --property unreach-call --property valid-memsafety
// expect: FALSE(unreach-call) with -D READ=grown[2]
// expect: FALSE(valid-deref) with -D READ=grown[3]
// expect: FALSE(valid-deref) with -D READ=cells[1]
// expect: FALSE(valid-free) with -D READ=(free(cells),0)
#include <assert.h>
#include <stdlib.h>

int main(void) {
    int *cells = calloc(2, sizeof *cells);
    cells[0] = 5;
    int *grown = realloc(cells, 3 * sizeof *grown);
    assert(grown[0] == 5 && READ == 0);
    free(grown);
    free(NULL);
}
