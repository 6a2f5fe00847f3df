// Flags that one step draws together are split only where they are tested.
// expect: TRUE with --strategy engine=explore,goal=proof
// expect: FALSE(unreach-call) with --strategy engine=explore,goal=proof -D BROKEN=1
#include <assert.h>
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

enum { FLAGS = 14 };

_Bool __VERIFIER_nondet_bool(void);

_Bool left[FLAGS], right[FLAGS];
int first;

void *find_first(void *unused) {
    while (first < FLAGS && !left[first] && !right[first]) {
        first++;
    }
    return NULL;
}

int main(void) {
    for (int i = 0; i < FLAGS; i++) {
        left[i] = __VERIFIER_nondet_bool();
        right[i] = __VERIFIER_nondet_bool();
    }
    pthread_t id;
    pthread_create(&id, NULL, find_first, NULL);
    pthread_join(id, NULL);
    assert(first == FLAGS || left[first] || (right[first] && !(BROKEN && first == 11)));
}
