// Four bits count up.
// expect: TRUE with --property termination
#include <stdlib.h>

int main(void) {
    int *b = malloc(4 * sizeof(int));
    b[0] = b[1] = b[2] = b[3] = 0;
    while (b[3] == 0) {
        int i = 0;
        while (b[i]) {
            b[i++] = 0;
        }
        b[i] = 1;
    }
    return 0;
}
