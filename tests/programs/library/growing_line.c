// expect: TRUE with --property valid-memcleanup -DEND=free(line)
// expect: FALSE(valid-memcleanup) with --property valid-memcleanup -DEND=0
// expect: FALSE(valid-deref) with -DEND=*first=0
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *line = NULL;
    size_t size = 0;
    getline(&line, &size, stdin);
    char *first = line;
    getline(&line, &size, stdin);
    END;
    return 0;
}
