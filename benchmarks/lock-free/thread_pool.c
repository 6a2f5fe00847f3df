/* A pool of three workers that take jobs from a bounded queue. With -DBUG, shutting down wakes only
 * one worker, and the others wait for ever. */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { WORKERS = 3, JOBS = 4, CAPACITY = 2 };

typedef struct {
    void (*run)(int argument);
    int argument;
} Job;

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t has_job, has_room;
    Job jobs[CAPACITY];
    int first, count;
    bool is_closed;
    pthread_t workers[WORKERS];
} Pool;

static atomic_int total;

static void add_to_total(int amount) { atomic_fetch_add(&total, amount); }

static bool take(Pool *pool, Job *job) {
    pthread_mutex_lock(&pool->mutex);
    while (pool->count == 0 && !pool->is_closed) {
        pthread_cond_wait(&pool->has_job, &pool->mutex);
    }
    bool has_job = pool->count > 0;
    if (has_job) {
        *job = pool->jobs[pool->first];
        pool->first = (pool->first + 1) % CAPACITY;
        pool->count--;
        pthread_cond_signal(&pool->has_room);
    }
    pthread_mutex_unlock(&pool->mutex);
    return has_job;
}

static void *work(void *pool) {
    Job job;
    while (take(pool, &job)) {
        job.run(job.argument);
    }
    return NULL;
}

static void submit(Pool *pool, Job job) {
    pthread_mutex_lock(&pool->mutex);
    while (pool->count == CAPACITY) {
        pthread_cond_wait(&pool->has_room, &pool->mutex);
    }
    pool->jobs[(pool->first + pool->count++) % CAPACITY] = job;
    pthread_cond_signal(&pool->has_job);
    pthread_mutex_unlock(&pool->mutex);
}

static void shut_down(Pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    pool->is_closed = true;
#ifdef BUG
    pthread_cond_signal(&pool->has_job);
#else
    pthread_cond_broadcast(&pool->has_job);
#endif
    pthread_mutex_unlock(&pool->mutex);
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(pool->workers[i], NULL);
    }
}

int main(void) {
    static Pool pool = {.mutex = PTHREAD_MUTEX_INITIALIZER,
                        .has_job = PTHREAD_COND_INITIALIZER,
                        .has_room = PTHREAD_COND_INITIALIZER};
    for (int i = 0; i < WORKERS; i++) {
        pthread_create(&pool.workers[i], NULL, work, &pool);
    }
    for (int i = 0; i < JOBS; i++) {
        submit(&pool, (Job){add_to_total, 1 << i});
    }
    shut_down(&pool);
    assert(atomic_load(&total) == (1 << JOBS) - 1);
    return 0;
}
