// Any number of threads keep the stride positive.
// expect: TRUE with --property termination
#include <pthread.h>

int __VERIFIER_nondet_int(void);

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int in, out;

void *visit(void *unused) {
    pthread_mutex_lock(&mutex);
    int old = in;
    in = old + 1;
    pthread_mutex_unlock(&mutex);
    pthread_mutex_lock(&mutex);
    out++;
    pthread_mutex_unlock(&mutex);
    return 0;
}

int main(void) {
    pthread_t thread;
    for (int n = __VERIFIER_nondet_int(); n > 0; n--) {
        pthread_create(&thread, 0, visit, 0);
    }
    int left = __VERIFIER_nondet_int();
    while (left > 0) {
        pthread_mutex_lock(&mutex);
        left -= in - out + 1;
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}
