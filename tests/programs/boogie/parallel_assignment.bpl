// All right-hand sides and indices are read before any target changes.
// expect: TRUE
procedure ULTIMATE.start() {
  var x, y: int;
  var m: [int, int]int;
  x, y := 1, 2;
  x, y, m[x, y] := y, x, 5;
  assert x == 2 && y == 1 && m[1, 2] == 5;
}
