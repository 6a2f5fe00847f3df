// expect: FALSE(termination) with --property termination --fairness strong
#include <pthread.h>
#include <stdatomic.h>

static atomic_int level = 3;

/* Each alone would end. */
static void *lowers(void *unused) {
    while (level > 0) {
        level--;
    }
    return 0;
}

static void *raises(void *unused) {
    while (level < 6) {
        level++;
    }
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, lowers, 0);
    pthread_create(&second, 0, raises, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
