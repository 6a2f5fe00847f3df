// scanf stores any value, or fails and stores nothing.
// expect: TRUE with -D CHECK=count==1||value==3
// expect: FALSE(unreach-call) with -D CHECK=value!=-9
// expect: FALSE(unreach-call) with -D CHECK=count!=EOF
#include <assert.h>
#include <stdio.h>

int main(void) {
    int value = 3;
    int count = scanf("%*d %d", &value);
    assert(CHECK);
}
