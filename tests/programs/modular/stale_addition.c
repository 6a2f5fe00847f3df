// An addition and a subtraction cancel only if no other thread can undo one of them.
// expect: TRUE with --property no-overflow --strategy engine=modular,effort=cells
// expect: UNKNOWN(incomplete with --property no-overflow --strategy engine=modular,effort=cells -D BROKEN=1
// expect: FALSE(no-overflow) with --property no-overflow -D BROKEN=1
#include <limits.h>
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int level = INT_MAX - 4;

void __VERIFIER_atomic_add(int amount) { level += amount; }

void *work(void *unused) {
    while (1) {
        if (BROKEN) {
            level++;
            level--;
        } else {
            __VERIFIER_atomic_add(1);
            __VERIFIER_atomic_add(-1);
        }
    }
}

int main(void) {
    pthread_t id;
    for (int i = 0; i < 3; i++) {
        pthread_create(&id, NULL, work, NULL);
    }
}
