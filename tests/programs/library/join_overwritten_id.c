// A pthread_t names the last thread that was stored in it.
// expect: TRUE with -D CELL=1
// expect: FALSE(no-data-race) with -D CELL=0
#include <pthread.h>

static int cells[2];

static void *set(void *cell) {
    *(int *)cell = 1;
    return NULL;
}

int main(void) {
    pthread_t thread;
    for (int i = 0; i < 2; i++) {
        pthread_create(&thread, NULL, set, &cells[i]);
    }
    pthread_join(thread, NULL);
    return cells[CELL];
}
