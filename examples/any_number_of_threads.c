/* Threads are started without end, and the proof holds for any number of them. */
// expect: TRUE
#include <assert.h>
#include <pthread.h>

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
int tickets = 100;

void *buy(void *unused) {
    pthread_mutex_lock(&lock);
    if (tickets > 0) {
        tickets--;
    }
    assert(tickets >= 0);
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(void) {
    for (;;) {
        pthread_t buyer;
        pthread_create(&buyer, NULL, buy, NULL);
    }
}
