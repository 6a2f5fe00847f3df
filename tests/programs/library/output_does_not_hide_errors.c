// What printf returns is not modelled, but an error that ignores it is still real.
// expect: FALSE(unreach-call)
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    srand(time(NULL));
    int number = rand() % 10;
    printf("%d %f %p\n", number, number / 3.0, (void *)&number);
    puts("done");
    assert(number != 7);
}
