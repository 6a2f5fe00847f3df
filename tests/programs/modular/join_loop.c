// A loop that joins the threads of an earlier loop cannot deadlock, unless it holds what they need.
// expect: TRUE with --property no-deadlock --strategy engine=modular
// expect: UNKNOWN(incomplete with --property no-deadlock --strategy engine=modular -D BROKEN=1
// expect: FALSE(no-deadlock) with --property no-deadlock -D BROKEN=1
// expect: UNKNOWN(incomplete with --property no-deadlock --strategy engine=modular -D BROKEN=2
// expect: FALSE(no-deadlock) with --property no-deadlock -D BROKEN=2
// expect: UNKNOWN(incomplete with --property no-deadlock --strategy engine=modular -D BROKEN=3
// expect: FALSE(no-deadlock) with --property no-deadlock -D BROKEN=3
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_t ids[1000], helpers[1000];

void *work(void *place) {
    pthread_mutex_lock(&mutex);
    if (BROKEN == 2) {
        return NULL;
    }
    pthread_mutex_unlock(&mutex);
    if (BROKEN == 3 && place == &ids[1]) {
        pthread_join(ids[1], NULL);
    }
    return NULL;
}

int main(void) {
    int count = __VERIFIER_nondet_int();
    if (count < 1 || count > 1000) {
        return 0;
    }
    for (int i = 0; i < count; i++) {
        pthread_create(&ids[i], NULL, work, &ids[i]);
        pthread_create(&helpers[i], NULL, work, NULL);
    }
    if (BROKEN == 1) {
        pthread_mutex_lock(&mutex);
    }
    for (int i = count - 1; i >= 0; i--) {
        if (BROKEN != 3 || i != 1) {
            pthread_join(ids[i], NULL);
        }
        pthread_join(helpers[i], NULL);
    }
    pthread_exit(NULL);
}
