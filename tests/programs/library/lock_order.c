// expect: TRUE with -D FIRST=a -D SECOND=b
// expect: FALSE(no-deadlock) with -D FIRST=b -D SECOND=a
// expect: FALSE(no-deadlock) with -D FIRST=a -D SECOND=a
#include <pthread.h>

static pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;

static void *worker(void *unused) {
    pthread_mutex_lock(&FIRST);
    pthread_mutex_lock(&SECOND);
    pthread_mutex_unlock(&SECOND);
    pthread_mutex_unlock(&FIRST);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_mutex_lock(&a);
    pthread_mutex_lock(&b);
    pthread_mutex_unlock(&b);
    pthread_mutex_unlock(&a);
    pthread_join(thread, NULL);
}
