// expect: TRUE
// expect: FALSE(valid-deref) with --property valid-memsafety -DNO_JOIN
// expect: FALSE(no-data-race) with --property no-data-race -DEARLY_READ
#include <assert.h>
#include <pthread.h>

_Thread_local int own = 7;

static void *increment(void *cell) {
    assert(own++ == 7);
    ++*(int *)cell;
    return cell;
}

static void *delegate(void *unused) {
    int cell = 0;
    void *result = &cell;
    pthread_t helper;
    pthread_create(&helper, NULL, increment, &cell);
#ifdef EARLY_READ
    own = cell;
#endif
#ifndef NO_JOIN
    pthread_join(helper, &result);
    assert(*(int *)result == 1);
#endif
    return unused;
}

int main(void) {
    void *(*start)(void *) = delegate;
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        pthread_create(&threads[i], NULL, start, NULL);
    }
    return 0;
}
