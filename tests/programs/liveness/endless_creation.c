// expect: FALSE(termination) with --property termination
// expect: FALSE(termination) with --property termination --fairness strong -DJOINS
// expect: TRUE with --property thread-termination:helper
#include <pthread.h>

static void *helper(void *unused) { return 0; }

int main(void) {
    for (;;) {
        pthread_t thread;
        pthread_create(&thread, 0, helper, 0);
#ifdef JOINS
        pthread_join(thread, 0);
#endif
    }
}
