// A join does not wait for a detached thread, so no proof may rest on it.
// expect: TRUE with -D STATE=PTHREAD_CREATE_JOINABLE
// expect: UNKNOWN(unsupported with -D STATE=PTHREAD_CREATE_DETACHED
#include <pthread.h>

static int shared;

static void *worker(void *unused) {
    shared = 1;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, STATE);
    pthread_create(&thread, &attributes, worker, NULL);
    pthread_join(thread, NULL);
    return shared;
}
