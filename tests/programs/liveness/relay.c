// expect: UNKNOWN with --property termination --strategy engine=termination,threads=apart
#include <pthread.h>

/* Each thread ends, and the run does not. */
static void *runner(void *unused) {
    pthread_t next;
    pthread_create(&next, 0, runner, 0);
    return 0;
}

int main(void) {
    runner(0);
    pthread_exit(0);
}
