// A join orders the joined thread before the joiner: not its children, nor its siblings.
// expect: TRUE with -D CELL=0
// expect: FALSE(no-data-race) with -D CELL=1
// expect: FALSE(no-data-race) with -D CELL=2
#include <pthread.h>

static int cells[3];

static void *set(void *cell) {
    *(int *)cell = 1;
    return NULL;
}

static void *parent(void *cell) {
    pthread_t child;
    pthread_create(&child, NULL, set, &cells[1]);
    return set(cell);
}

int main(void) {
    pthread_t joined, sibling;
    pthread_create(&sibling, NULL, set, &cells[2]);
    pthread_create(&joined, NULL, parent, &cells[0]);
    pthread_join(joined, NULL);
    return cells[CELL];
}
