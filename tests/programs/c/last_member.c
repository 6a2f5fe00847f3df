// expect: TRUE with -DPLACE=padded.cells[two]
// expect: FALSE(valid-deref) with -DPLACE=padded.cells[3]
// expect: FALSE(valid-deref) with -DPLACE=pointer->cells[two+1]
// expect: FALSE(valid-deref) with -DPLACE=several[0].cells[two+2]
// expect: FALSE(valid-deref) with -DPLACE=single.cells[two-1]
// expect: FALSE(valid-deref) with -DPLACE=either.cells[two]
// expect: FALSE(valid-deref) with -DPLACE=(&either)->cells[2]
// expect: TRUE with -DPLACE=stretched->cells[two]
// expect: TRUE with -DPLACE=rows[1][two-1]
// expect: FALSE(valid-deref) with -DPLACE=rows[0][two]
// expect: UNKNOWN(unsupported with -DPLACE=elsewhere[1]
#include <stdlib.h>

struct Padded {
    int size;
    char cells[3];
} padded, several[2], *pointer = &padded;

struct Single {
    int size;
    char cells[1];
};

union {
    char cells[2];
    int whole;
} either;

extern int elsewhere[];
int two = 2;

int main(void) {
    struct Single single;
    struct Single *stretched = malloc(sizeof single + 8);
    int rows[two][two];
    PLACE = 1;
    return 0;
}
