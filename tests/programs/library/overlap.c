// expect: TRUE with -DCOPY=memcpy(text,text+3,3)
// expect: TRUE with -DCOPY=memmove(text+1,text,3)
// expect: UNKNOWN(unsupported with -DCOPY=memcpy(text+1,text,3)
// expect: UNKNOWN(unsupported with -DCOPY=strcpy(text,text+1)
#include <string.h>

int main(void) {
    char text[] = "abcdef";
    COPY;
    return 0;
}
