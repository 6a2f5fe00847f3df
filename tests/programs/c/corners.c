// What clang leaves unchecked is checked here, or bars TRUE.
// expect: TRUE with -DEXTRA=assert(__builtin_rotateleft32(top,4)==24&&__builtin_rotateright32(top,32)==top)
// expect: TRUE with -DEXTRA=assert(__builtin_rotateright32(top,1)==0xc0000000)
// expect: FALSE(no-overflow) with -DEXTRA=fields.widest++
// expect: TRUE with -DEXTRA=fields.whole++
// expect: UNKNOWN(unsupported with -DEXTRA=number+=number
// expect: UNKNOWN(unsupported with -DEXTRA=cells[far]=1 --data-model ILP32
// expect: TRUE with -DEXTRA=cells[far>>32]=1 --data-model ILP32
// expect: UNKNOWN(unsupported with -DEXTRA=padded->cells[far>>31]=1 --property unreach-call
// expect: UNKNOWN(unsupported with -DEXTRA=either.half=0 --property valid-memsafety
// expect: TRUE with -DEXTRA=free(either.block),either.half=0 --property valid-memsafety
// expect: FALSE(valid-memtrack) with -DEXTRA=strtok(strdup("a"),",") --property valid-memsafety
// expect: FALSE(unreach-call) with -DEXTRA=assert(locks_twice()==0) --property unreach-call
// expect: FALSE(no-deadlock) with -DEXTRA=locks_twice()
#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct {
    unsigned widest : 31;
    unsigned whole : 32;
} fields = {INT_MAX, INT_MAX};

struct __attribute__((aligned(32))) Padded {
    int size;
    char cells[1];
} *padded;

union {
    void *block;
    short half;
} either;

int cells[2];

static int locks_twice(void) {
    static pthread_rwlock_t lock;
    pthread_rwlock_wrlock(&lock);
    return pthread_rwlock_rdlock(&lock);
}

int main(void) {
    unsigned top = 0x80000001;
    long long far = 1LL << 32;
    _Complex int number = INT_MAX;
    padded = aligned_alloc(32, 64);
    either.block = malloc(1);
    EXTRA;
    return 0;
}
