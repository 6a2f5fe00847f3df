/* Two threads sum the same array, of any length. An invariant for all interleavings needs sums over
 * ranges; if the threads keep step, "i == j and x == y" is enough. */
// expect: TRUE with --property unreach-call
// expect: TRUE with --property unreach-call --strategy engine=refine,order=lockstep
// expect: TRUE with --property no-data-race
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

extern unsigned __VERIFIER_nondet_uint(void);

unsigned n;
int *a;
int x, y;

void *sum_into_x(void *unused) {
    for (unsigned i = 0; i < n; i++) {
        x += a[i];
    }
    return unused;
}

void *sum_into_y(void *unused) {
    for (unsigned j = 0; j < n; j++) {
        y += a[j];
    }
    return unused;
}

int main(void) {
    n = __VERIFIER_nondet_uint();
    a = malloc(n * sizeof *a); /* with arbitrary contents */
    pthread_t first, second;
    pthread_create(&first, NULL, sum_into_x, NULL);
    pthread_create(&second, NULL, sum_into_y, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    assert(x == y);
}
