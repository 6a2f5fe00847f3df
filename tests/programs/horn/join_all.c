/* After as many joins as creations no thread is left, so each has added its share. */
// expect: TRUE with --property unreach-call --strategy engine=horn,width=1,ghosts=counters,solve=guess
// expect: FALSE(unreach-call) with --property unreach-call -D FIRST=1
// expect: UNKNOWN with --property unreach-call -D FIRST=1 --strategy engine=horn,width=1,ghosts=counters,solve=guess
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#ifndef FIRST
#define FIRST 0
#endif

extern int __VERIFIER_nondet_int(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int total;

static void *add_share(void *unused) {
    pthread_mutex_lock(&lock);
    total += 2;
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(void) {
    int count = __VERIFIER_nondet_int();
    if (count < 0 || count > 100000) {
        return 0;
    }
    pthread_t *threads = malloc(count * sizeof *threads);
    for (int i = 0; i < count; i++) {
        pthread_create(&threads[i], NULL, add_share, NULL);
    }
    for (int i = FIRST; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(total == 2 * count);
    return 0;
}
