// A block is lost only if both threads find the cache empty.
// expect: FALSE(valid-memtrack) with --property valid-memsafety --strategy engine=explore,goal=proof
// expect: FALSE(valid-memtrack) with --property valid-memsafety --strategy engine=explore,goal=bugs
// expect: TRUE with --property valid-memsafety -DCAREFUL --strategy engine=explore,goal=proof
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(int *) cache;

static void *fill(void *argument) {
    if (cache == NULL) {
#ifdef CAREFUL
        free(atomic_exchange(&cache, malloc(sizeof(int))));
#else
        cache = malloc(sizeof(int));
#endif
    }
    return argument;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, fill, NULL);
    pthread_create(&second, NULL, fill, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}
