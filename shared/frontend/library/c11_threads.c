/* <threads.h>, on top of POSIX threads as in glibc. */
#include "shared/frontend/library/thread.h"

#include <threads.h>

static int status_of(int error) {
    if (error == 0) {
        return thrd_success;
    }
    if (error == EBUSY) {
        return thrd_busy;
    }
    return error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

int thrd_create(thrd_t *id, thrd_start_t function, void *argument) {
    __facet_create_c11_thread(id, function, argument);
    return thrd_success;
}

int thrd_join(thrd_t id, int *result) {
    void *returned = __facet_join_thread(id);
    if (result != NULL) {
        *result = (int)(intptr_t)returned;
    }
    return thrd_success;
}

int thrd_detach(thrd_t id) { return status_of(pthread_detach(id)); }
void thrd_exit(int result) { pthread_exit((void *)(intptr_t)result); }
thrd_t thrd_current(void) { return __facet_self(); }
int thrd_equal(thrd_t left, thrd_t right) { return left == right; }

int mtx_init(mtx_t *mutex, int type) {
    __facet_initialise_mutex((pthread_mutex_t *)mutex,
                             type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL);
    return thrd_success;
}

int mtx_lock(mtx_t *mutex) { return status_of(__facet_lock_mutex((pthread_mutex_t *)mutex)); }
int mtx_unlock(mtx_t *mutex) { return status_of(__facet_unlock_mutex((pthread_mutex_t *)mutex)); }
int mtx_trylock(mtx_t *mutex) { return status_of(pthread_mutex_trylock((pthread_mutex_t *)mutex)); }
void mtx_destroy(mtx_t *mutex) { pthread_mutex_destroy((pthread_mutex_t *)mutex); }

int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline) {
    return status_of(pthread_mutex_timedlock((pthread_mutex_t *)mutex, deadline));
}

int cnd_init(cnd_t *condition) {
    return status_of(pthread_cond_init((pthread_cond_t *)condition, NULL));
}

int cnd_signal(cnd_t *condition) {
    return status_of(pthread_cond_signal((pthread_cond_t *)condition));
}

int cnd_broadcast(cnd_t *condition) {
    return status_of(pthread_cond_broadcast((pthread_cond_t *)condition));
}

int cnd_wait(cnd_t *condition, mtx_t *mutex) {
    return status_of(pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex));
}

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline) {
    return status_of(
        pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, deadline));
}

void cnd_destroy(cnd_t *condition) { pthread_cond_destroy((pthread_cond_t *)condition); }

void call_once(once_flag *flag, void (*function)(void)) {
    pthread_once((pthread_once_t *)flag, function);
}

int tss_create(tss_t *key, tss_dtor_t destructor) {
    return status_of(pthread_key_create(key, destructor));
}

void *tss_get(tss_t key) { return pthread_getspecific(key); }
int tss_set(tss_t key, void *value) { return status_of(pthread_setspecific(key, value)); }
void tss_delete(tss_t key) { pthread_key_delete(key); }
