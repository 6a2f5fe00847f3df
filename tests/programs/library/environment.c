// expect: TRUE
// expect: UNKNOWN(unsupported with -DUNCHECKED
#include <assert.h>
#include <stdlib.h>
#include <strings.h>

int main(void) {
    assert(strcasecmp("Yes", "yES") == 0 && strcasecmp("a", "B") < 0 && strcasecmp("[", "{") < 0);
    assert(strncasecmp("ON", "one", 2) == 0);
    const char *setting = getenv("SETTING");
#ifndef UNCHECKED
    if (setting == NULL) {
        return 0;
    }
#endif
    return setting[0];
}
