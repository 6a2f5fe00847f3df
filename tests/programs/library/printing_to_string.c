// expect: TRUE with -D ROOM=8
// expect: FALSE(valid-deref) with -D ROOM=7
#include <assert.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char text[ROOM];
    assert(sprintf(text, "%s-%02d%c%x", "t", 7, '%', 171U) == 7);
    assert(strcmp(text, "t-07%ab") == 0);
    assert(snprintf(text, 3, "%4ld", -12L) == 4 && strcmp(text, " -") == 0);
}
