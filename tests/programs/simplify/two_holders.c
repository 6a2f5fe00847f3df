// expect: TRUE with --property valid-memsafety -DMAIN_KEEPS -DREST=abort()
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DREST=abort()
// expect: FALSE(valid-memtrack) with --property valid-memsafety -DREST=sem_wait(&never)
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

sem_t never;

/* The block is lost once both threads have let go of it, though neither does anything after. */
static void *let_go(void *block) {
    block = NULL;
    REST;
    return NULL;
}

int main(void) {
    sem_init(&never, 0, 0);
    void *block = malloc(1);
    pthread_t thread;
    pthread_create(&thread, NULL, let_go, block);
#ifndef MAIN_KEEPS
    block = NULL;
#endif
    REST;
}
