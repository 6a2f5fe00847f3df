// The stride is a difference that other threads keep positive.
// expect: TRUE with --property termination
// expect: TRUE with --property termination --strategy threads=paired
#include <pthread.h>

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int low, middle, high = 1;

void *widen(void *unused) {
    for (int n = __VERIFIER_nondet_int(); n > 0; n--) {
        pthread_mutex_lock(&mutex);
        low++;
        middle += 2;
        high += 3;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

void *count(void *unused) {
    int left = __VERIFIER_nondet_int();
    while (left > 0) {
        pthread_mutex_lock(&mutex);
        left -= high - middle - low;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

int main(void) {
    pthread_t t0, t1, t2;
    pthread_create(&t0, 0, widen, 0);
    pthread_create(&t1, 0, widen, 0);
    pthread_create(&t2, 0, count, 0);
    pthread_join(t0, 0);
    pthread_join(t1, 0);
    pthread_join(t2, 0);
    return 0;
}
