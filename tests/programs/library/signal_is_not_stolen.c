// A thread that starts to wait after a signal cannot take it from an earlier waiter.
// expect: TRUE
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int turn;

static void *player(void *number) {
    pthread_mutex_lock(&lock);
    for (int round = 0; round < 2; round++) {
        while (turn != (long)number) {
            pthread_cond_wait(&changed, &lock);
        }
        turn = !turn;
        pthread_cond_signal(&changed);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, player, (void *)1);
    player((void *)0);
    pthread_join(thread, NULL);
}
