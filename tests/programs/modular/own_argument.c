// Each thread finds in its own struct what the parent put there before the create.
// expect: TRUE with --strategy engine=modular,effort=thorough
// expect: UNKNOWN(incomplete with --strategy engine=modular,effort=thorough -D BROKEN=1
// expect: TRUE with --strategy engine=modular -D THREADS=100
// expect: UNKNOWN(incomplete with --strategy engine=modular -D THREADS=100 -D BROKEN=1
// expect: FALSE(no-overflow) with -D BROKEN=1
#include <limits.h>
#include <pthread.h>

#ifndef BROKEN
#define BROKEN 0
#endif

#ifndef THREADS
#define THREADS 200
#endif

struct job {
    int id, result;
};

void *work(void *argument) {
    struct job *job = argument;
    job->result = 2 * job->id;
    return NULL;
}

int main(void) {
    pthread_t ids[THREADS];
    struct job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i].id = BROKEN && i == 5 ? INT_MAX : i;
        pthread_create(&ids[i], NULL, work, &jobs[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(ids[i], NULL);
    }
}
