/* A producer and a consumer share a ring of four slots. The counters of items put and taken grow
 * without bound, yet only their distance and their remainders matter:
 *
 *     facet verify --property unreach-call --strategy engine=bisim examples/circular_queue.c
 *
 * With -D OVERFILLS the producer takes a full ring for one with room. */
// expect: TRUE with --property unreach-call --strategy engine=bisim
// expect: FALSE(unreach-call) with --property unreach-call --strategy engine=bisim -D OVERFILLS
// expect: TRUE with --property examples/circular_queue.prp --fairness weak --strategy engine=bisim
// expect: FALSE(ltl) with --property examples/circular_queue.prp --strategy engine=bisim
#include <assert.h>
#include <pthread.h>

enum { SLOTS = 4 };

#ifdef OVERFILLS
enum { ROOM = SLOTS + 1 };
#else
enum { ROOM = SLOTS };
#endif

static unsigned put, taken;
static unsigned ring[SLOTS]; /* each item is its own serial number */

static void *produce(void *unused) {
    for (;;) {
        if (put - taken < ROOM) {
            ring[put % SLOTS] = put;
            put++;
        }
    }
    return unused;
}

int main(void) {
    pthread_t producer;
    pthread_create(&producer, NULL, produce, NULL);
    for (;;) {
        if (taken != put) {
            assert(ring[taken % SLOTS] == taken);
            taken++;
        }
    }
}
