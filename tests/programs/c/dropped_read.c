// clang emits no access for a structure whose value is not used.
// expect: TRUE
// expect: UNKNOWN(unsupported with -DSTATEMENT=*none
// expect: UNKNOWN(unsupported with -DSTATEMENT=none[1]
// expect: UNKNOWN(unsupported with -DSTATEMENT=(void)*nothing()
// expect: UNKNOWN(unsupported with -DSTATEMENT=IGNORE(*none)
// expect: UNKNOWN(unsupported with -DSTATEMENT=if(!none)*none,copy.left++
// expect: UNKNOWN(unsupported with -DCALL
// expect: TRUE with -DSTATEMENT=*none --property unreach-call
// expect: TRUE with -DSTATEMENT=IGNORE(none);IGNORE(copy);IGNORE(some->left)
// expect: FALSE(valid-deref) with -DSTATEMENT=none->left
#define IGNORE(value) (void)(value)

typedef struct {
    int left, right;
} Pair;

static Pair *nothing(void) { return 0; }

static Pair value_of(const Pair *pair) { return *pair; }

int main(void) {
    Pair pair = {1, 2};
    Pair *some = &pair;
    Pair *none = nothing();
    Pair copy = ({ *some; });
    copy = none ? *none : value_of(some);
#ifdef STATEMENT
    STATEMENT;
#endif
#ifdef CALL
    *nothing();
#endif
    return copy.left;
}
