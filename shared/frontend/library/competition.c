/* The inputs and assumptions of SV-COMP. The front end itself knows reach_error and the atomic
 * sections. */
#include "shared/frontend/library/model.h"

#define SIGNED_INPUT(name, type, low, high)                                                        \
    type __VERIFIER_nondet_##name(void) { return (type)__facet_input(low, high); }
#define UNSIGNED_INPUT(name, type)                                                                 \
    type __VERIFIER_nondet_##name(void) { return (type)__facet_unsigned_input((type) - 1); }

SIGNED_INPUT(char, char, CHAR_MIN, CHAR_MAX)
SIGNED_INPUT(schar, signed char, SCHAR_MIN, SCHAR_MAX)
SIGNED_INPUT(short, short, SHRT_MIN, SHRT_MAX)
SIGNED_INPUT(int, int, INT_MIN, INT_MAX)
SIGNED_INPUT(long, long, LONG_MIN, LONG_MAX)
SIGNED_INPUT(longlong, long long, LLONG_MIN, LLONG_MAX)
SIGNED_INPUT(loff_t, long long, LLONG_MIN, LLONG_MAX)

UNSIGNED_INPUT(bool, bool)
UNSIGNED_INPUT(_Bool, bool)
UNSIGNED_INPUT(uchar, unsigned char)
UNSIGNED_INPUT(ushort, unsigned short)
UNSIGNED_INPUT(uint, unsigned)
UNSIGNED_INPUT(unsigned, unsigned)
UNSIGNED_INPUT(ulong, unsigned long)
UNSIGNED_INPUT(ulonglong, unsigned long long)
UNSIGNED_INPUT(size_t, size_t)
UNSIGNED_INPUT(sector_t, uint64_t)
UNSIGNED_INPUT(pthread_t, unsigned long)
UNSIGNED_INPUT(u8, uint8_t)
UNSIGNED_INPUT(u16, uint16_t)
UNSIGNED_INPUT(u32, uint32_t)
UNSIGNED_INPUT(u64, uint64_t)

void *__VERIFIER_nondet_pointer(void) {
    return (void *)(uintptr_t)__facet_unsigned_input(UINTPTR_MAX);
}

/* Floating point is not modelled: whatever is converted to it becomes any value. */
float __VERIFIER_nondet_float(void) { return (float)__facet_guess(LLONG_MIN, LLONG_MAX); }
double __VERIFIER_nondet_double(void) { return (double)__facet_guess(LLONG_MIN, LLONG_MAX); }

void __VERIFIER_assume(int condition) { __facet_assume(condition != 0); }
