// expect: TRUE with -D START=1
// expect: FALSE(no-data-race) with --property no-data-race -D START=2
// expect: FALSE(no-deadlock) with -D START=0
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

static sem_t tickets;
static int shared;

static void *worker(void *unused) {
    sem_wait(&tickets);
    shared++;
    sem_post(&tickets);
    return unused;
}

int main(void) {
    pthread_t thread;
    sem_init(&tickets, 0, START);
    pthread_create(&thread, NULL, worker, NULL);
    worker(NULL);
    pthread_join(thread, NULL);
    assert(sem_trywait(&tickets) == 0);
    assert(sem_trywait(&tickets) == -1 && errno == EAGAIN);
}
