// expect: TRUE with -DMOST=4
// expect: FALSE(valid-deref) with -DMOST=5
// expect: FALSE(valid-deref) with -DMOST=4 -DUNCOUNTED
// expect: FALSE(unreach-call) with -DMOST=4 -DLOOKS
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *work(void *unused) { return NULL; }

static long thread_count(int count, char **arguments) {
#ifndef UNCOUNTED
    if (count != 2) {
        fprintf(stderr, "usage: %s THREADS\n", arguments[0]);
        exit(1);
    }
#endif
    const char *text = arguments[1];
    long threads = strtol(text, NULL, 10);
    assert(atoi(text) == (int)threads);
#ifdef LOOKS
    assert(text[0] != '3' || threads == 3);
#endif
    return threads;
}

int main(int count, char **arguments) {
    pthread_t threads[4];
    long wanted = thread_count(count, arguments);
    for (int i = 0; i < wanted && wanted <= MOST; i++) {
        pthread_create(&threads[i], NULL, work, NULL);
    }
    return 0;
}
