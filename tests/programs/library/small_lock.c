// expect: TRUE with -DINIT=pthread_mutex_init(BLOCK(pthread_mutex_t),NULL) -DMISSING=0
// expect: FALSE(valid-deref) with -DINIT=pthread_mutex_init(BLOCK(pthread_mutex_t),NULL)
// expect: FALSE(valid-deref) with -DINIT=pthread_cond_init(BLOCK(pthread_cond_t),NULL)
// expect: FALSE(valid-deref) with -DINIT=pthread_rwlock_init(BLOCK(pthread_rwlock_t),NULL)
// expect: FALSE(valid-deref) with -DINIT=pthread_barrier_init(BLOCK(pthread_barrier_t),NULL,2)
// expect: FALSE(valid-deref) with -DINIT=sem_init(BLOCK(sem_t),0,1)
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#ifndef MISSING
#define MISSING 1
#endif
#define BLOCK(type) malloc(sizeof(type) - MISSING)

int main(void) { return INIT; }
