// Output does not race with output, but reading a string races with writing it.
// expect: TRUE with -D TEXT=own
// expect: FALSE(no-data-race) with -D TEXT=shared
#include <pthread.h>
#include <stdio.h>

static char shared[] = "ab";

static void *worker(void *number) {
    char own[16];
    snprintf(own, sizeof own, "worker %ld", (long)number);
    printf("%s\n", TEXT);
    return NULL;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, worker, (void *)1);
    pthread_create(&second, NULL, worker, (void *)2);
    shared[1] = 'c';
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}
