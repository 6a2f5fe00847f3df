// expect: TRUE with -D ROOM=6
// expect: FALSE(valid-deref) with -D ROOM=5
#include <assert.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char text[ROOM];
    char *rest;
    strcat(strcpy(text, "ab,"), "ca");
    assert(strlen(text) == 5 && strnlen(text, 2) == 2);
    assert(strcmp(text, "ab") > 0 && strncmp(text, "abz", 2) == 0 && memcmp(text, "b", 1) < 0);
    assert(strchr(text, 'a') == text && strrchr(text, 'a') == text + 4 && !strchr(text, 'z'));
    assert(strstr(text, ",c") == text + 2 && !strstr(text, "cab") && strspn(text, "ab") == 2);
    char *copy = strdup(text);
    assert(strtok_r(copy, ",", &rest) == copy && strtok_r(NULL, ",", &rest) == copy + 3);
    assert(strtok_r(NULL, ",", &rest) == NULL && copy[2] == '\0');
    free(copy);
    strncpy(text, "x", 3);
    assert(text[2] == '\0' && text[3] == 'c');
}
