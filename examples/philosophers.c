/* If each philosopher takes the left fork first, all may wait for ever. With -D ORDERED, each takes
 * the fork with the lower number first. */
// expect: FALSE(no-deadlock)
// expect: TRUE with -D ORDERED
#include <pthread.h>

enum { SEATS = 3 };
pthread_mutex_t forks[SEATS];

void *dine(void *seat) {
    long first = (long)seat;
    long second = (first + 1) % SEATS;
#ifdef ORDERED
    if (second < first) {
        second = first;
        first = 0;
    }
#endif
    pthread_mutex_lock(&forks[first]);
    pthread_mutex_lock(&forks[second]);
    pthread_mutex_unlock(&forks[second]);
    pthread_mutex_unlock(&forks[first]);
    return NULL;
}

int main(void) {
    pthread_t guests[SEATS];
    for (int i = 0; i < SEATS; i++) {
        pthread_mutex_init(&forks[i], NULL);
    }
    for (long i = 0; i < SEATS; i++) {
        pthread_create(&guests[i], NULL, dine, (void *)i);
    }
    for (int i = 0; i < SEATS; i++) {
        pthread_join(guests[i], NULL);
    }
}
