// The cell that is compared is picked after the loop.
// expect: TRUE with --strategy engine=refine
var source, copy: [int]int;

procedure ULTIMATE.start() modifies copy; {
  var i, n, k: int;
  i := 0;
  while (i < n) {
    copy[i] := source[i] + 1;
    i := i + 1;
  }
  havoc k;
  assume 0 <= k && k < n;
  assert copy[k] > source[k];
}
