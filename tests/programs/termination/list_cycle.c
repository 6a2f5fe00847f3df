// The list is a ring.
// expect: FALSE(termination) with --property termination
#include <stdlib.h>

struct node {
    struct node *next;
};

int main(void) {
    struct node *first = malloc(sizeof *first), *second = malloc(sizeof *second);
    first->next = second;
    second->next = first;
    for (struct node *at = first; at != 0; at = at->next) {
    }
    return 0;
}
