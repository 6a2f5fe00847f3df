// What was learnt about one uninitialised block says nothing about the next.
// expect: FALSE(unreach-call) with --property unreach-call --strategy engine=explore,goal=proof
#include <assert.h>
#include <stdlib.h>

int main(void) {
    for (int seen_five = 0;;) {
        int *block = malloc(sizeof *block);
        assert(!seen_five || *block == 5);
        seen_five = *block == 5;
        free(block);
    }
}
