// A loop reads only ids that an earlier loop has stored, however many there are.
// expect: TRUE with --strategy engine=modular
// expect: UNKNOWN(incomplete with --strategy engine=modular -D BROKEN=1
// expect: FALSE(valid-deref) with -D BROKEN=1
// expect: UNKNOWN(incomplete with --strategy engine=modular -D BROKEN=2
// expect: FALSE(valid-deref) with -D BROKEN=2
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_t ids[1001];

void *work(void *unused) { return NULL; }

int main(void) {
    int count = __VERIFIER_nondet_int();
    if (count < 1 || count > 1000) {
        return 0;
    }
    for (int i = 0; i < count; i++) {
        if (BROKEN != 2 || i != 1) {
            pthread_create(&ids[i], NULL, work, NULL);
        }
    }
    for (int i = 0; i < count + (BROKEN == 1); i++) {
        pthread_join(ids[i], NULL);
    }
}
