// A variable whose declaration a jump passes over still lives only in its block.
// expect: TRUE
// expect: FALSE(valid-deref) with -DAFTER_SWITCH
// expect: FALSE(valid-deref) with -DAFTER_GOTO
// expect: FALSE(unreach-call) with -DNEXT_ROUND
#include <assert.h>

static int after_switch(int choice) {
    int *kept = 0;
    switch (choice) {
        int cell;
    case 1: {
        cell = 1;
        kept = &cell;
    }
    default: *kept = 2;
    }
#ifdef AFTER_SWITCH
    return *kept;
#endif
    return 0;
}

static int after_goto(void) {
    int *kept = 0;
    int sum = 0;
    {
        goto inside;
        int outer;
        {
            int inner;
        inside:
            inner = outer = 1;
            kept = &inner;
            sum += *kept;
#ifndef AFTER_GOTO
            kept = &outer;
#endif
        }
        sum += *kept;
    }
    return sum;
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        switch (round) {
            int value;
        case 0: value = 1;
#ifdef NEXT_ROUND
        case 1:
#endif
            assert(value == 1);
        }
    }
    assert(after_switch(1) + after_goto() == 2);
    return 0;
}
