// The second loop does two rounds' work at a time, so the engine must pair them 2 to 1.
// expect: TRUE with --strategy engine=refine
var cells : [int]int;
var n : int;
procedure single() returns (sum : int) {
  var i : int;
  sum := 0; i := 0;
  while (i < 2 * n) { sum := sum + cells[i]; i := i + 1; }
}
procedure double() returns (sum : int) {
  var i : int;
  sum := 0; i := 0;
  while (i < 2 * n) { sum := sum + cells[i] + cells[i + 1]; i := i + 2; }
}
procedure ULTIMATE.start() {
  var a, b : int;
  fork 1 single(); fork 2 double();
  join 1 assign a; join 2 assign b;
  assert a == b;
}
