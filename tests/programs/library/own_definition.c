// The program's own function wins over a model, and other models do not start to call it.
// expect: TRUE
#include <assert.h>

char *strcat(char *to, const char *from);

static int calls;

int rand(void) { return ++calls; }

unsigned long strlen(const char *text) { return (unsigned long)++calls; }

int main(void) {
    char text[4] = "a";
    strcat(text, "b");
    assert(rand() == 1 && text[1] == 'b');
}
