// A const compound literal is read-only once it is filled; any other may be written.
// expect: TRUE
// expect: TRUE with --data-model ILP32
// expect: FALSE(valid-deref) with -DPLACE=cells[1]
// expect: FALSE(valid-deref) with -DPLACE=many[9]
// expect: FALSE(valid-deref) with -DPLACE=holder->count
// expect: FALSE(valid-deref) with -DPLACE=*scalar
// expect: FALSE(valid-deref) with -DPLACE=named[0]
// expect: FALSE(valid-deref) with -DPLACE=*fixed
// expect: FALSE(valid-deref) with -DPLACE=*zero
// expect: FALSE(valid-deref) with -DPLACE=global[0]
// expect: FALSE(valid-deref) with -DPLACE=CELLS(1)[0]
// expect: FALSE(valid-deref) with -DDIRECT
// expect: UNKNOWN(unsupported with -DMIXED
#include <assert.h>

#define CELLS(first) ((const int[]){first, 2})
#define BOTH(cell) (*(cell) = *(int[]){1}, (const int *[]){(const int[]){2}})

typedef const int Constant;

typedef struct {
    int count;
    int *cells;
} Holder;

static const int *global = (const int[]){1, 2};

static void check(int one) {
    const int *cells = (const int[]){one, 2};
    const int *many = (const int[200]){one, 2};
    const Holder *holder = &(const Holder){one, (int[]){one, 2}};
    const int *scalar = &(const int){one};
    const int *named = (Constant[]){one};
    int *const *fixed = (int *const[]){&one};
    const Holder *zero = &(const Holder){0};
    const int **loose = (const int *[]){cells, CELLS(one)};
    loose[0] = scalar;
    holder->cells[0] = 3;
    assert(cells[0] + many[0] + holder->cells[0] + *loose[0] + named[0] + **fixed + zero->count ==
           8);
#ifdef PLACE
    *(int *)&PLACE = 0;
#endif
#ifdef DIRECT
    *(int *)&(const int){one} = 0;
#endif
#ifdef MIXED
    loose = BOTH(&one);
#endif
}

int main(void) {
    check(1);
    return 0;
}
