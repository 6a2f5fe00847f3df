// expect: TRUE with -D WIDTH=2
// expect: FALSE(valid-deref) with -D WIDTH=3
#include <stdio.h>

#define QUOTED(text) #text
#define FORMAT(width) "%" QUOTED(width) "s"

int main(void) {
    char word[3];
    scanf(FORMAT(WIDTH), word);
    fgets(word, sizeof word, stdin);
}
