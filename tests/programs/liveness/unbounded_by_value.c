// The struct travels as one 64-bit word, which must not make the counter wrap and the loop end.
// expect: UNKNOWN with --property termination -DSTEP=1 --timeout 2
// expect: TRUE with --property termination -DSTEP=-1
typedef struct {
    int count, other;
} Pair;

static Pair stepped(Pair pair) {
    pair.count += STEP;
    return pair;
}

int main(void) {
    Pair pair = {5, 0};
    while (pair.count > 0) {
        pair = stepped(pair);
    }
}
