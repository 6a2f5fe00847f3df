// Neighbouring fields and cells do not race, but a block function that covers both does.
// expect: TRUE with -D SIZE=1
// expect: FALSE(no-data-race) with -D SIZE=2
#include <pthread.h>
#include <string.h>

static struct {
    char cells[2];
    char flag;
} shared;

static void *set(void *unused) {
    shared.cells[1] = 1;
    shared.flag = 1;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, set, NULL);
    memset(shared.cells, 0, SIZE);
    pthread_join(thread, NULL);
}
