// No limit on the number of readers ends a loop that never unlocks.
// expect: FALSE(termination) with --property termination -DROUNDS=-1
// expect: TRUE with --property termination -DROUNDS=5
#include <pthread.h>

pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

int main(void) {
    for (int left = ROUNDS; left != 0; left--) {
        pthread_rwlock_rdlock(&lock);
    }
    return 0;
}
