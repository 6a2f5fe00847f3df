// expect: FALSE(termination) with --property termination
// expect: TRUE with --property termination --fairness weak
#include <pthread.h>
#include <stdatomic.h>

static atomic_uint next_ticket, serving;

static void *client(void *unused) {
    for (int round = 0; round < 2; round++) {
        unsigned ticket = next_ticket++;
        while (serving != ticket) {
        }
        serving++;
    }
    return 0;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, 0, client, 0);
    pthread_create(&second, 0, client, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    return 0;
}
