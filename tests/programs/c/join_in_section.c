// expect: UNKNOWN(unsupported
// expect: TRUE with --property no-data-race
#include <pthread.h>

void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

static void *nothing(void *unused) { return NULL; }

int main(void) {
    pthread_t thread;
    __VERIFIER_atomic_begin();
    pthread_create(&thread, NULL, nothing, NULL);
    pthread_join(thread, NULL);
    __VERIFIER_atomic_end();
    return 0;
}
