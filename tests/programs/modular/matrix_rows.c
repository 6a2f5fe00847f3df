// Each row that a loop has stored in turn is a live block of the same size.
// expect: TRUE with --property valid-memsafety --strategy engine=modular,effort=thorough
// expect: UNKNOWN(incomplete with --property valid-memsafety --strategy engine=modular,effort=thorough -D BROKEN=1
// expect: FALSE(valid-deref) with --property valid-memsafety -D BROKEN=1
#include <pthread.h>
#include <stdlib.h>

#ifndef BROKEN
#define BROKEN 0
#endif

unsigned short __VERIFIER_nondet_ushort(void);

int height, width;
int **rows;

void *fill(void *unused) {
    for (int i = 0; i < height; i++) {
        for (int j = 0; j < width; j++) {
            rows[i][j] = 1;
        }
    }
    return NULL;
}

int main(void) {
    height = __VERIFIER_nondet_ushort();
    width = __VERIFIER_nondet_ushort();
    rows = malloc(height * sizeof *rows);
    for (int i = 0; i < height; i++) {
        rows[i] = malloc((BROKEN && i == 2 ? 1 : width) * sizeof **rows);
    }
    pthread_t id;
    pthread_create(&id, NULL, fill, NULL);
}
