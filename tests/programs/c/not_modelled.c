// What is not modelled bars TRUE, but only if it can be reached.
// expect: TRUE with -DSTEP=if(zero)mystery()
// expect: TRUE with -DSTEP=FENCE
// expect: UNKNOWN(unsupported with -DSTEP=mystery()
// expect: UNKNOWN(unsupported with -DSTEP=ASSEMBLY
// expect: UNKNOWN(unsupported with -DSTEP=assert(real*2==1)
// expect: UNKNOWN(unsupported with -DSTEP=*outside=1 --property unreach-call
// expect: UNKNOWN with -DSTEP=RELAXED
// expect: TRUE with -DSTEP=RELAXED --memory-model sc
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#define FENCE __asm__ volatile("" ::: "memory")
#define ASSEMBLY __asm__ volatile("incl %0" : "+m"(zero))
#define RELAXED atomic_store_explicit(&is_ready, 1, memory_order_relaxed)
#ifndef STEP
#define STEP
#endif

void mystery(void);
extern int *outside;

int zero;
int data;
double real = 0.5;
atomic_int is_ready;

static void *consume(void *unused) {
    assert(!is_ready || data == 1);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, consume, NULL);
    data = 1;
    STEP;
    assert(zero == 0);
    return 0;
}
