// expect: TRUE with -D TYPE=mtx_recursive
// expect: FALSE(no-deadlock) with -D TYPE=mtx_plain
#include <assert.h>
#include <threads.h>

static mtx_t lock;
static cnd_t changed;
static once_flag once = ONCE_FLAG_INIT;
static int is_ready;

static void initialise(void) {
    mtx_init(&lock, mtx_plain | TYPE);
    cnd_init(&changed);
}

static int prepare(void *unused) {
    call_once(&once, initialise);
    mtx_lock(&lock);
    mtx_lock(&lock);
    is_ready = 1;
    cnd_signal(&changed);
    mtx_unlock(&lock);
    mtx_unlock(&lock);
    return -3;
}

int main(void) {
    thrd_t thread;
    int result;
    assert(thrd_create(&thread, prepare, NULL) == thrd_success);
    call_once(&once, initialise);
    mtx_lock(&lock);
    while (!is_ready) {
        cnd_wait(&changed, &lock);
    }
    mtx_unlock(&lock);
    thrd_join(thread, &result);
    assert(result == -3);
}
