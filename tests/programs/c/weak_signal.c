// One cell may pass messages by release and acquire. Two such cells need not look consistent.
// expect: TRUE with -DSEND=release -DRECEIVE=acquire
// expect: UNKNOWN(unsupported with -DSEND=relaxed -DRECEIVE=acquire
// expect: UNKNOWN(unsupported with -DSEND=release -DRECEIVE=relaxed
// expect: UNKNOWN(unsupported with -DSEND=release -DRECEIVE=consume
// expect: UNKNOWN(unsupported with -DSEND=seq_cst -DRECEIVE=relaxed
// expect: UNKNOWN(unsupported with -DSEND=release -DRECEIVE=acquire -DANSWERS
// expect: UNKNOWN(unsupported with -DSEND=release -DRECEIVE=acquire --property unreach-call
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#define PASTE(order) memory_order_##order
#define ORDER(order) PASTE(order)

atomic_int is_ready, answer;
int message, seen_answer;

static void *send(void *unused) {
    message = 42;
    atomic_store_explicit(&is_ready, 1, ORDER(SEND));
#ifdef ANSWERS
    seen_answer = answer;
#endif
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, send, NULL);
#ifdef ANSWERS
    answer = 1;
#endif
    int seen_ready = atomic_load_explicit(&is_ready, ORDER(RECEIVE));
    assert(!seen_ready || message == 42);
    pthread_join(thread, NULL);
#ifdef ANSWERS
    assert(seen_ready || seen_answer);
#endif
    return 0;
}
