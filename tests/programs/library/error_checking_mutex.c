// expect: TRUE with -D KIND=PTHREAD_MUTEX_ERRORCHECK
// expect: FALSE(unreach-call) with -D KIND=PTHREAD_MUTEX_RECURSIVE
// expect: FALSE(no-deadlock) with -D KIND=PTHREAD_MUTEX_NORMAL
#include <assert.h>
#include <errno.h>
#include <pthread.h>

static pthread_mutex_t lock;

static void *stranger(void *unused) {
    assert(pthread_mutex_unlock(&lock) == EPERM);
    return unused;
}

int main(void) {
    pthread_mutexattr_t attributes;
    pthread_t thread;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, KIND);
    pthread_mutex_init(&lock, &attributes);
    pthread_mutex_lock(&lock);
    assert(pthread_mutex_lock(&lock) == EDEADLK);
    pthread_create(&thread, NULL, stranger, NULL);
    pthread_join(thread, NULL);
    assert(pthread_mutex_unlock(&lock) == 0 && pthread_mutex_unlock(&lock) == EPERM);
}
