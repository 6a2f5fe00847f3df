// expect: FALSE(termination) with --property termination
// expect: TRUE with --property termination --fairness weak
#include <pthread.h>

static pthread_spinlock_t lock;
static int total;

static void *client(void *unused) {
    pthread_spin_lock(&lock);
    total++;
    pthread_spin_unlock(&lock);
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_spin_init(&lock, 0);
    pthread_create(&first, 0, client, 0);
    pthread_create(&second, 0, client, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
