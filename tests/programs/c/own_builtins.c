// expect: FALSE(unreach-call) with -DCALL=abs(-1)
// expect: FALSE(unreach-call) with -DCALL=strlen("text")
// expect: FALSE(unreach-call) with -DCALL=memset(&cell,0,1)
// expect: TRUE with -DCALL=labs(-1)
#include <stdlib.h>
#include <string.h>

_Noreturn void reach_error(void);

int abs(int number) { reach_error(); }
size_t strlen(const char *text) { reach_error(); }
void *memset(void *to, int byte, size_t size) { reach_error(); }

int main(void) {
    char cell;
    CALL;
    return 0;
}
