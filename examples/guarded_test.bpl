// The quotient under ~0 is infinite, and that under ~1 is finite:
//
//     facet verify --strategy engine=bisim,k=1 examples/guarded_test.bpl
//
// Each round moves x and y further from 0, so the assertion, taken by itself, tells all rounds
// apart. But the step before it needs x == y, and after such a step it always holds.
// expect: TRUE with --strategy engine=bisim,k=1
// expect: UNKNOWN with --strategy engine=bisim,k=0 --timeout 1
procedure ULTIMATE.start()
{
  var x, y: int;
  x, y := 0, 0;
  while (true) {
    assert x <= y || x <= 0;
    assume x == y;
    x, y := x + 1, y + 1;
  }
}
