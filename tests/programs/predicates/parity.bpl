// A flag that is turned over in each round follows the counter's parity.
// expect: TRUE with --strategy engine=refine
procedure ULTIMATE.start() {
  var i, n: int;
  var is_odd: bool;
  assume n >= 0;
  i := 0;
  is_odd := false;
  while (i < 2 * n) {
    is_odd := !is_odd;
    i := i + 1;
  }
  assert !is_odd;
}
