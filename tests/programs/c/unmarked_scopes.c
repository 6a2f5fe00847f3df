// expect: TRUE
// expect: FALSE(valid-deref) with -DAFTER_BLOCK
// expect: FALSE(valid-deref) with -DNEXT_ROUND
// expect: FALSE(valid-deref) with -DAFTER_LABEL
#include <assert.h>

static void clear(int *cell) { *cell = 0; }

static int sum_of_literals(void) {
    int sum = 0;
    int *pair = 0;
    for (int i = 0; i < 4; i++) {
#ifdef NEXT_ROUND
        sum += i > 0 ? pair[0] : 0;
#endif
        pair = (int[]){i, 2};
        int marked = i;
        if (marked == 1) {
            continue;
        }
        for (int k = 0; k < 2; k++) {
            sum += pair[k];
        }
        if (marked == 2) {
            break;
        }
    }
#ifdef AFTER_BLOCK
    sum += pair[0];
#endif
    return sum;
}

/* The block is entered at its start, and twice in the middle. */
static int sum_near_labels(void) {
    int sum = 0;
    int *kept = 0;
    {
        int first;
    middle:
        first = 1;
        int second __attribute__((cleanup(clear))) = 2;
        kept = &first;
        sum += *kept + second;
    }
#ifdef AFTER_LABEL
    sum += *kept;
#endif
    if (sum < 9) {
        goto middle;
    }
    return sum;
}

int main(void) {
    assert(sum_of_literals() == 6);
    assert(sum_near_labels() == 9);
    return 0;
}
