// expect: TRUE with --property valid-memsafety
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DDETACH_BOTH
#include <pthread.h>
#include <stdlib.h>

static void *allocate(void *unused) { return malloc(1); }
static void *pass_on(void *argument) { return argument; }

int main(void) {
    pthread_t first;
    pthread_t second;
    pthread_create(&first, NULL, pass_on, &first);
    pthread_create(&second, NULL, allocate, NULL);
    pthread_detach(first);
#ifdef DETACH_BOTH
    pthread_detach(second);
#else
    void *block;
    pthread_join(second, &block);
    free(block);
#endif
    return 0;
}
