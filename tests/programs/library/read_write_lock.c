// Readers share the lock with each other, but not with a writer.
// expect: TRUE with -D TAKE=pthread_rwlock_wrlock
// expect: FALSE(no-data-race) with --property no-data-race -D TAKE=pthread_rwlock_rdlock
#include <assert.h>
#include <errno.h>
#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static int shared;

static void *writer(void *unused) {
    TAKE(&lock);
    shared = 1;
    pthread_rwlock_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, writer, NULL);
    pthread_rwlock_rdlock(&lock);
    assert(pthread_rwlock_tryrdlock(&lock) == 0);
    pthread_rwlock_unlock(&lock);
    assert(pthread_rwlock_trywrlock(&lock) == EBUSY);
    assert(shared <= 1);
    pthread_rwlock_unlock(&lock);
    pthread_join(thread, NULL);
}
