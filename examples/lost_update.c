/* Both threads may read the balance before either writes it. */
// expect: FALSE(unreach-call) with --property unreach-call
// expect: FALSE(no-data-race) with --property no-data-race
#include <assert.h>
#include <pthread.h>

int balance;

void *deposit(void *unused) {
    int seen = balance;
    balance = seen + 10;
    return unused;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, deposit, NULL);
    pthread_create(&second, NULL, deposit, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    assert(balance == 20);
}
