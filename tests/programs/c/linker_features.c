// expect: TRUE
// expect: UNKNOWN(unsupported with -DHOOK
// expect: UNKNOWN(unsupported with -DWEAK
#include <assert.h>

static void fail(void) { assert(0); }
extern void optional(void) __attribute__((weak));

#ifdef HOOK
__attribute__((section(".init_array"))) void (*hook)(void) = fail;
#endif

int main(void) {
#ifdef WEAK
    assert(optional != 0);
#endif
    return 0;
}
