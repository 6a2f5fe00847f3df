// A wait may end spuriously, and a signal that comes before it is lost.
// expect: TRUE with -D CHECK=while(!is_ready)
// expect: FALSE(unreach-call) with --property unreach-call -D CHECK=if(!is_ready)
// expect: FALSE(unreach-call) with -D CHECK=if(!is_ready)
// expect: TRUE with --property no-deadlock -D CHECK=if(!is_ready)
// expect: FALSE(no-deadlock) with --property no-deadlock -D CHECK=
// expect: TRUE with --property termination -D CHECK=while(!is_ready)
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int is_ready;

static void *prepare(void *unused) {
    pthread_mutex_lock(&lock);
    is_ready = 1;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, prepare, NULL);
    pthread_mutex_lock(&lock);
    CHECK { pthread_cond_wait(&changed, &lock); }
    assert(is_ready);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
}
