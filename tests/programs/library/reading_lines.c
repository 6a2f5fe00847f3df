// expect: TRUE
// expect: FALSE(valid-deref) with -DROOM=4
// expect: FALSE(valid-deref) with -DOVERWRITTEN
#include <stdio.h>
#include <string.h>

#ifndef ROOM
#define ROOM 256
#endif

int main(void) {
    char line[256];
    char copy[ROOM];
    while (fgets(line, sizeof line, stdin) != NULL) {
        line[strcspn(line, "\n")] = '\0';
        strcpy(copy, line);
        printf("%s\n", copy);
#ifdef OVERWRITTEN
        char pair[2];
        if (fgets(pair, sizeof pair, stdin) != NULL) {
            pair[1] = 'x';
            puts(pair);
        }
#endif
    }
    return 0;
}
