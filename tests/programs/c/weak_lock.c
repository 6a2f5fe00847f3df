// A lock of the program's own needs only acquire and release, if a failed attempt tells nothing.
// expect: TRUE with -DTRY=!__atomic_exchange_n(lock,1,__ATOMIC_ACQUIRE)
// expect: TRUE with -DTRY=swap(lock)
// expect: UNKNOWN(unsupported with -DTRY=!__atomic_exchange_n(lock,1,__ATOMIC_RELAXED)
// expect: UNKNOWN(unsupported with -DTRY=swap(lock) -DRELEASE=__ATOMIC_RELAXED
// expect: UNKNOWN(unsupported with -DTRY=swap(lock) -DLEARNS
// expect: FALSE(no-data-race) with -DTRY=swap(lock) -DFORGETS --property no-data-race
#include <assert.h>
#include <pthread.h>

#ifndef RELEASE
#define RELEASE __ATOMIC_RELEASE
#endif

int locks[2], counts[2];
int message;

static int swap(int *lock) {
    int expected = 0;
    return __atomic_compare_exchange_n(lock, &expected, 1, 1, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static void count(int *lock, int *counter) {
    while (!(TRY)) {
    }
    ++*counter;
    __atomic_store_n(lock, 0, RELEASE);
}

static void *work(void *unused) {
    message = 1;
    count(&locks[0], &counts[0]);
    count(&locks[1], &counts[1]);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
#ifdef LEARNS
    if (__atomic_exchange_n(&locks[0], 1, __ATOMIC_ACQUIRE)) {
        return message;
    }
    __atomic_store_n(&locks[0], 0, RELEASE);
#endif
    count(&locks[1], &counts[1]);
    count(&locks[0], &counts[0]);
#ifdef FORGETS
    counts[1] = 2;
#endif
    pthread_join(thread, NULL);
    assert(counts[0] == 2 && counts[1] == 2);
    return 0;
}
