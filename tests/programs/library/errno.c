// Each thread has its own errno.
// expect: TRUE
#include <assert.h>
#include <errno.h>
#include <pthread.h>

static void *worker(void *unused) {
    errno = EINVAL;
    return unused;
}

int main(void) {
    pthread_t thread;
    errno = 0;
    pthread_create(&thread, NULL, worker, NULL);
    assert(errno == 0);
    pthread_join(thread, NULL);
}
