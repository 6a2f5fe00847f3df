// expect: TRUE with -D STORAGE=static
// expect: FALSE(valid-deref) with -D STORAGE=
#include <pthread.h>

static void *set(void *cell) {
    *(int *)cell = 1;
    return NULL;
}

static void start(void) {
    STORAGE int cell;
    pthread_t thread;
    pthread_create(&thread, NULL, set, &cell);
    pthread_detach(thread);
}

int main(void) { start(); }
