// Neighbouring members and cells do not race; bit-fields in one word and overlapping members do.
// expect: TRUE
// expect: FALSE(no-data-race) with -DMINE=low -DTHEIRS=high
// expect: FALSE(no-data-race) with -DMINE=whole -DTHEIRS=bytes[2]
// expect: FALSE(no-data-race) with -DMINE=cells[one] -DTHEIRS=cells[1]
// expect: TRUE with -DMINE=cells[one] -DTHEIRS=cells[0]
// expect: TRUE with -DMINE=bytes[one] -DTHEIRS=bytes[2]
// expect: TRUE with -DMINE=counter -DTHEIRS=counter
#include <pthread.h>

#ifndef MINE
#define MINE first
#define THEIRS second
#endif

struct {
    char first, second;
    unsigned low : 3, high : 3;
    union {
        int whole;
        char bytes[4];
    };
    int cells[2];
    _Atomic int counter;
} shared;
int one = 1;

static void *write_theirs(void *unused) {
    shared.THEIRS = 1;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, write_theirs, NULL);
    shared.MINE = 2;
    pthread_join(thread, NULL);
    return 0;
}
